@import java.util.List
@param List<dev.loadlock.control.users.Grant> grants
<div class="row">
  @for(var grant : grants)
    <span class="chip active long">${grant.toString()}</span>
  @else
    <span class="dim">No grants</span>
  @endfor
</div>
