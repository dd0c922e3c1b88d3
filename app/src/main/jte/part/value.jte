@import java.util.Optional
@param Optional<String> value
@if(value.filter(text -> text.length() > 60 || text.contains("\n")).isPresent())<details><summary>${value.get().lines().findFirst().orElse("")}</summary><span>${value.get()}</span></details>@elseif(value.isPresent())<span>${value.get()}</span>@else<span class="null">NULL</span>@endif
