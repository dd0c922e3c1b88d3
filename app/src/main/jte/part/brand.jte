<a class="brand" href="/"><img src="/assets/logo.svg" alt="" width="28" height="28">Loadlock</a>
