@param String query
<form class="search" role="search">
  <input type="search" name="q" value="${query}" placeholder="Filter by name" aria-label="Filter by name">
  <button class="button">Filter</button>
</form>
