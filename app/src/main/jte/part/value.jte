@import java.util.Optional
@param Optional<String> value
@if(value.isPresent())<span>${value.get()}</span>@else<span class="null">NULL</span>@endif
