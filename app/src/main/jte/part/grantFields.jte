@import dev.loadlock.control.users.Grant
@import dev.loadlock.control.users.Subject
@import dev.loadlock.core.text.Words
@import java.util.List
@param List<Grant> grants
!{List<String> held = grants.stream().map(Object::toString).toList();}
<fieldset class="stack">
  <legend class="unseen">Grants</legend>
  <table class="matrix">
    <thead><tr><td></td><th scope="col">View</th><th scope="col">Edit</th><th scope="col">Execute</th></tr></thead>
    <tbody>
      @for(Subject.Area area : Subject.Area.values())
        <tr>
          <th scope="row">${area == Subject.Area.LAKE ? "Lake tables" : "Dimensions and facts"}</th>
          @for(Grant.Right right : Grant.Right.values())
            !{String grant = Words.keyword(area) + "." + Words.keyword(right);}
            <td><input type="checkbox" name="grants" value="${grant}" aria-label="${grant}" checked="${held.contains(grant)}"></td>
          @endfor
        </tr>
      @endfor
    </tbody>
  </table>
  <p class="hint">Skipping guards, inspecting, approving, discarding and undoing need both edit and execute.</p>
  @template.part.field(label = "Grants on some tables", name = "grants", value = String.join(", ", held.stream().filter(grant -> grant.contains(":")).toList()), hint = "With commas between them, as in lake.view:app__*, warehouse.edit:fact_orders")
  <label class="choice"><input type="checkbox" name="grants" value="admin" checked="${held.contains("admin")}"> Admin: everything, and managing users</label>
</fieldset>
