package dev.loadlock.control.requests;

import static java.util.stream.Collectors.joining;

import dev.loadlock.control.requests.AssistantRequest.Status;
import dev.loadlock.control.runs.Run;
import dev.loadlock.control.runs.RunStatus;
import dev.loadlock.control.state.StateDatabase;
import dev.loadlock.control.users.Identity;
import dev.loadlock.control.users.Subject;
import dev.loadlock.core.text.Words;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Assistants' requests, as they stand at {@code now}. */
public record RequestStore(StateDatabase database, Instant now) {
  public AssistantRequest add(Identity asker, Proposal proposal, Effect effect, Duration lifetime) {
    return database.transaction(
        session ->
            select(
                    "insert into requests (user_name, assistant, kind, proposal, summary, subjects, asked_at, expires_at, token_id, target_keys, status) values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'pending') returning *",
                    asker.user(),
                    asker.assistant().orElseThrow(),
                    Words.keyword(proposal.kind()),
                    proposal.stored(),
                    effect.summary(),
                    effect.subjects().stream()
                        .map(subject -> Words.keyword(subject.area()) + " " + subject.table())
                        .collect(joining("\n")),
                    now.toString(),
                    now.plus(lifetime).toEpochMilli(),
                    asker.token().orElse(null),
                    database.scope().whole())
                .get(0));
  }

  public Optional<AssistantRequest> find(long id) {
    return select(inScope() + "id = ?", id).stream().findFirst();
  }

  /** Returns the pending requests, newest first. */
  public List<AssistantRequest> pending() {
    return select(
        inScope() + "status = 'pending' and expires_at > ? order by id desc", now.toEpochMilli());
  }

  /** Returns those that are no longer pending, newest first. */
  public List<AssistantRequest> past(int limit) {
    return select(
        inScope() + "(status <> 'pending' or expires_at <= ?) order by id desc limit " + limit,
        now.toEpochMilli());
  }

  /** Returns false unless it was pending until now, so only one decision counts. */
  public boolean decide(long id, Status decision, String person) {
    return database.transaction(
        session ->
            session.execute(
                    "update requests set status = ?, decided_by = ?, decided_at = ? where id = ? and status = 'pending' and expires_at > ?",
                    Words.keyword(decision),
                    person,
                    now.toString(),
                    id,
                    now.toEpochMilli())
                == 1);
  }

  public void noteRun(long id, long run) {
    database.execute(
        "update requests set started_run = ? where id = ? and started_run is null", run, id);
  }

  public void noteFailure(long id, String error) {
    database.execute("update requests set status = 'failed', error = ? where id = ?", error, id);
  }

  /** Ends a pending request before its time. */
  public void expire(long id, String why) {
    expireWhere("id = ?", why, id);
  }

  /** Expires a token's requests, and its user's from before tokens were recorded. */
  public void expireOfToken(String user, long token) {
    expireWhere(
        "user_name = ? and coalesce(token_id, ?) = ?",
        "Its token has been revoked.",
        user,
        token,
        token);
  }

  /** Expires a user's requests, and renames them so that no later namesake inherits them. */
  public void expireAllOf(String user) {
    expireWhere("user_name = ?", "Its user has been removed.", user);
    database.execute(
        "update requests set user_name = user_name || ' (removed)' where user_name = ?", user);
  }

  /** Begins a query. What was asked of one database must not be granted on another. */
  private String inScope() {
    return "select * from requests where " + database.scope().condition() + " and ";
  }

  private void expireWhere(String condition, String why, Object... values) {
    database.execute(
        "update requests set status = 'expired', error = ? where status = 'pending' and expires_at > ? and "
            + condition,
        Stream.concat(Stream.of(why, now.toEpochMilli()), Arrays.stream(values)).toArray());
  }

  private List<AssistantRequest> select(String statement, @Nullable Object... values) {
    return database.read(session -> session.select(statement, values).list(row -> read(row)));
  }

  private AssistantRequest read(ResultSet row) throws SQLException {
    Instant expiresAt = Instant.ofEpochMilli(row.getLong("expires_at"));
    Status status = Words.constant(Status.class, row.getString("status"));
    List<Subject> subjects =
        row.getString("subjects")
            .lines()
            .map(line -> line.split(" ", 2))
            .map(parts -> new Subject(Words.constant(Subject.Area.class, parts[0]), parts[1]))
            .toList();
    return new AssistantRequest(
        row.getLong("id"),
        row.getString("user_name"),
        row.getString("assistant"),
        Proposal.ofStored(
            Words.constant(Proposal.Kind.class, row.getString("kind")), row.getString("proposal")),
        new Effect(row.getString("summary"), subjects),
        Instant.parse(row.getString("asked_at")),
        expiresAt,
        status == Status.PENDING && !expiresAt.isAfter(now) ? Status.EXPIRED : status,
        Optional.ofNullable(row.getString("decided_by")),
        Optional.ofNullable(row.getString("decided_at")).map(Instant::parse),
        Optional.ofNullable(row.getString("started_run")).map(Long::valueOf),
        Optional.ofNullable(row.getString("error")));
  }

  /** Expires the requests that this run has outdated, as they describe the table before it. */
  public void expireAfter(Run run) {
    if (run.request().tellsOfItsLoad()
        && (run.status() == RunStatus.SUCCEEDED || !run.blockedBy().isEmpty())) {
      pending().stream()
          .filter(
              request ->
                  request.proposal().kind().startsRuns()
                      && request.effect().subjects().contains(run.start().subject()))
          .forEach(
              request ->
                  expire(
                      request.id(),
                      "Run %d has ended since, so the request may no longer do what it says. The assistant can ask again."
                          .formatted(run.id())));
    }
  }
}
