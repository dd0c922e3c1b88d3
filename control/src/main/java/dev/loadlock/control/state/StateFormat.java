package dev.loadlock.control.state;

import dev.loadlock.project.Refusal;
import dev.loadlock.project.TargetSchema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The tables of the state database, in each version of their format. */
final class StateFormat {
  /** Entry N takes the tables from format version N to N + 1. A released entry never changes. */
  private static final List<String> MIGRATIONS =
      List.of(
          """
          create table runs (
            id SERIAL_KEY, name text not null, copy_definition text,
            run_date text not null, start_cursor text, end_cursor text, synchronize_days integer,
            loop_increment text, full_refresh boolean not null, mode text not null, reason text,
            run_trigger text not null, rerun_of bigint,
            slot_id bigint);
          create index runs_by_slot on runs (slot_id) where slot_id is not null;
          create index runs_by_rerun on runs (rerun_of) where rerun_of is not null;
          create index runs_by_name on runs (lower(name), id);
          create table attempts (
            run_id bigint not null references runs, number integer not null,
            attempt_id text not null unique, target text not null, table_name text not null,
            area text not null, subject text not null,
            actor text not null, started_at text not null, finished_at text, status text not null,
            rows_before bigint not null default 0, rows_staged bigint not null default 0,
            rows_would_remove bigint not null default 0, rows_published bigint not null default 0,
            error text, primary key (run_id, number));
          create index attempts_by_status on attempts (status, run_id);
          create table notes (
            id SERIAL_KEY, attempt_id text not null references attempts (attempt_id),
            kind text not null, name text not null, message text not null);
          create index notes_by_attempt on notes (attempt_id);
          create table offenders (attempt_id text primary key, packed text not null);
          create table slots (
            id SERIAL_KEY,
            workflow text not null,
            at text not null,
            run_date text not null,
            owner text,
            finished boolean not null default false,
            problem text);
          create index slots_by_workflow on slots (workflow, id);
          create table reports (attempt_id text primary key, run_id bigint not null, due_at bigint);
          create index reports_due on reports (due_at) where due_at is not null;
          create table requests (
            id SERIAL_KEY,
            user_name text not null,
            assistant text not null,
            kind text not null,
            proposal text not null,
            summary text not null,
            subjects text not null,
            asked_at text not null,
            expires_at bigint not null,
            status text not null,
            decided_by text,
            decided_at text,
            started_run bigint,
            error text);
          create index requests_by_status on requests (status, expires_at);
          create table guard_settings (
            load_key text not null, guard text not null, file_value text not null,
            mode text not null, limit_percent integer, overridden boolean not null,
            primary key (load_key, guard));
          create table guard_history (
            id SERIAL_KEY, load_key text not null, at text not null,
            actor text not null, kind text not null, summary text not null, run_id bigint);
          create index guard_history_by_load on guard_history (load_key, id);
          create table logged_loads (
            load_name text not null, area text not null, subject text not null,
            last_run_id bigint not null, last_success_at text, succeeded bigint not null default 0,
            blocked bigint not null default 0, failed bigint not null default 0,
            primary key (load_name, area, subject));
          create table table_sizes (
            target text not null, table_name text not null, row_count bigint not null,
            is_exact boolean not null, primary key (target, table_name));
          create table live_attempts (
            attempt_id text primary key, activity text not null default '',
            rows_handled bigint not null default 0, stopped_by text);
          create table users (
            name text primary key, grants text not null, password_hash text,
            created_at text not null);
          create unique index users_by_name on users (lower(name));
          create table tokens (
            id SERIAL_KEY, user_name text not null references users,
            secret_hash text not null unique, label text not null, issued_at text not null);
          create table sessions (
            secret_hash text primary key, user_name text not null references users,
            ends_at bigint not null);
          create table failed_sign_ins (
            name_hash text not null, address text not null, at bigint not null);
          create index failed_sign_ins_by_name on failed_sign_ins (name_hash, at);
          create table user_history (
            id SERIAL_KEY, at text not null, actor text not null, user_name text not null,
            summary text not null);
          create table copies (id SERIAL_KEY, name text not null unique, definition text not null)
          """,
          """
          alter table runs add column catches_up boolean not null default false;
          alter table runs add column task text not null default 'load';
          create table verifications (
            load_name text primary key, run_id bigint not null, at text not null, missing bigint not null,
            extra bigint not null, changed bigint not null, repaired boolean not null);
          create table pattern_tables (
            load_name text primary key, source text not null, table_name text not null,
            dropped boolean not null)
          """,
          """
          create table drift_reports (
            run_id bigint primary key, attempt_id text not null, load_name text not null,
            packed text not null);
          create index drift_reports_by_load on drift_reports (load_name, run_id)
          """,
          """
          alter table runs add column recency bigint not null default 0;
          update runs set recency = ranked.place from (
            select run_id, row_number() over (order by max(started_at), run_id) as place
            from attempts group by run_id) ranked where ranked.run_id = runs.id;
          create index runs_by_recency on runs (recency);
          create index runs_of_load_by_recency on runs (lower(name), recency);
          alter table attempts add column error_code text not null default 'failed';
          alter table attempts add column error_parts text not null default '';
          alter table attempts add column remedies text not null default '';
          alter table attempts add column review text not null default 'not_held';
          alter table attempts add column held_until text;
          alter table attempts add column approval_id bigint;
          alter table attempts add column overtaken boolean not null default false;
          alter table attempts add column undone boolean not null default false;
          alter table attempts add column dismissed boolean not null default false;
          alter table attempts add column interrupted boolean not null default false;
          update attempts set review = 'held', held_until = substr(notes.message, 32, 20) from notes
            where notes.attempt_id = attempts.attempt_id and kind = 'step' and name = 'Held';
          update attempts set review = lower(name) from notes
            where notes.attempt_id = attempts.attempt_id and kind = 'step' and name in ('Approved', 'Discarded');
          update attempts set undone = true where attempt_id in (
            select attempt_id from notes where kind = 'step' and name = 'Undone');
          update attempts set dismissed = true where attempt_id in (
            select attempt_id from notes where kind = 'step' and name = 'Dismissed');
          update attempts set interrupted = true where attempt_id in (
            select attempt_id from notes where kind = 'step' and name = 'Interrupted');
          update attempts set error_code = case when name = 'verify' then 'differs' else 'blocked' end from notes
            where notes.attempt_id = attempts.attempt_id and kind = 'blocked_by';
          update attempts set error_code = case status when 'skipped' then status else 'unknown_outcome' end
            where status in ('skipped', 'unknown');
          update attempts set overtaken = true, review = case review when 'held' then 'superseded' else review end
            where status = 'failed' and (
              exists (select 1 from attempts later where later.run_id = attempts.run_id and later.number > attempts.number)
              or exists (
                select 1 from runs own, runs next, attempts success
                where own.id = attempts.run_id and lower(next.name) = lower(own.name) and next.recency > own.recency
                  and success.run_id = next.id and success.rows_published > 0 and next.run_trigger <> 'undo'));
          update attempts set approval_id = runs.id from runs, attempts approval
            where runs.rerun_of = attempts.run_id and runs.run_trigger = 'approve' and attempts.review = 'held'
              and approval.run_id = runs.id and approval.status in ('running', 'unknown');
          create index attempts_unanswered on attempts (run_id) where status = 'failed' and not overtaken;
          create index attempts_held on attempts (held_until) where review = 'held';
          update logged_loads set last_run_id = coalesce((
            select id from runs join attempts on run_id = id
            where lower(name) = load_name and attempts.area = logged_loads.area and attempts.subject = logged_loads.subject
              and mode <> 'test' and run_trigger <> 'purge' order by recency desc limit 1), 0);
          alter table offenders add column total bigint not null default 0;
          alter table requests add column token_id bigint;
          create table alerts (topic text primary key, at bigint not null);
          create table console_address (address text not null)
          """
              + withoutAdvice(),
          """
          alter table attempts add column group_name text;
          alter table attempts add column group_id text;
          create index attempts_by_group on attempts (group_id) where group_id is not null;
          alter table attempts add column environment text;
          alter table runs add column target_keys text not null default '';
          alter table slots add column target_keys text not null default '';
          alter table requests add column target_keys text not null default '';
          alter table drift_reports add column target_keys text not null default '';
          create table load_totals (
            load_name text not null, area text not null, subject text not null,
            last_run_id bigint not null, last_success_at text, succeeded bigint not null default 0,
            blocked bigint not null default 0, failed bigint not null default 0,
            target_keys text not null, primary key (load_name, area, subject, target_keys));
          insert into load_totals select *, '' from logged_loads;
          drop table logged_loads;
          alter table load_totals rename to logged_loads;
          create table last_verifications (
            load_name text not null, run_id bigint not null, at text not null, missing bigint not null,
            extra bigint not null, changed bigint not null, repaired boolean not null,
            target_keys text not null, primary key (load_name, target_keys));
          insert into last_verifications select *, '' from verifications;
          drop table verifications;
          alter table last_verifications rename to verifications;
          create table matched_tables (
            load_name text not null, source text not null, table_name text not null,
            dropped boolean not null, target_keys text not null, primary key (load_name, target_keys));
          insert into matched_tables select *, '' from pattern_tables;
          drop table pattern_tables;
          alter table matched_tables rename to pattern_tables;
          create table unscoped_guards (load_key text primary key, target_keys text not null);
          insert into unscoped_guards
            select load_key, '' from guard_settings union select load_key, '' from guard_history;
          create table behind (
            load_name text not null, target_keys text not null, run_date text not null,
            cause text not null, cause_run bigint not null, is_redo boolean not null,
            primary key (load_name, target_keys, run_date, cause))
          """);

  private static final int OWNER_ONLY_SINCE = 4;
  private static final int SCOPED_SINCE = 5;

  private StateFormat() {}

  /** Strips the advice that a blocked run's message held before version 4; it is now derived. */
  private static String withoutAdvice() {
    String again = "run the table again from its Java program'";
    String overrule = "run the table from its Java program, with RunOptions.";
    List<String> lines =
        new ArrayList<>(
            List.of(
                "To see what it would change:           loadlock inspect ' || run_id",
                "If the source is wrong, fix it, then:  loadlock runs restart ' || run_id",
                "If the source is wrong, fix it, then:  " + again,
                "If this is expected:                   loadlock approve ' || run_id || ' --reason TEXT'"));
    for (String purpose :
        List.of(
            "If this is expected:                   ",
            "To read again, without guards:         ",
            "To read again, and accept it:          ")) {
      Stream.of(
              "loadlock runs rerun ' || run_id || ' --skip-guards'",
              "loadlock runs rerun ' || run_id || ' --accept-drift'",
              overrule + "skipGuards'",
              overrule + "acceptDrift'")
          .forEach(command -> lines.add(purpose + command));
    }
    String error = "error";
    for (String line : lines) {
      error = "replace(" + error + ", '\n  " + line + ", '')";
    }
    return ";update attempts set error = " + error + " where error_code = 'blocked'";
  }

  /** Creates or upgrades the tables, and returns their version. */
  static int migrate(StateEngine engine, StateSession open) {
    if (engine.prepareIfEmpty(open)) {
      open.execute("create table format (version integer not null)");
      open.execute("insert into format values (0)");
    }
    int version = open.select("select version from format").one(row -> row.getInt(1));
    if (version > MIGRATIONS.size()) {
      throw new Refusal(
          "%s has format version %d, and this Loadlock reads up to %d. Upgrade Loadlock."
              .formatted(engine, version, MIGRATIONS.size()));
    }
    if (version < OWNER_ONLY_SINCE) {
      engine.keepPrivate();
    }
    for (String migration : MIGRATIONS.subList(version, MIGRATIONS.size())) {
      Arrays.stream(migration.replace("SERIAL_KEY", engine.serialKey()).split(";", -1))
          .forEach(open::execute);
      open.execute("update format set version = version + 1");
    }
    if (version > 0 && version < SCOPED_SINCE) {
      scopeByTarget(open);
    }
    return MIGRATIONS.size();
  }

  /** Gives each run its schema's key, and what belongs to a load the key of its last run. */
  private static void scopeByTarget(StateSession open) {
    String latest =
        " from attempts where number = (select max(number) from attempts later where later.run_id = attempts.run_id)";
    open
        .select("select distinct target, table_name" + latest)
        .list(row -> List.of(row.getString(1), row.getString(2)))
        .stream()
        // A source that could not list its tables has a run without a table.
        .filter(table -> table.get(1).contains(".") && !TargetSchema.lacksEndpoint(table.get(0)))
        .forEach(
            table ->
                open.execute(
                    "update runs set target_keys = ? where copy_definition is null and id in (select run_id"
                        + latest
                        + " and target = ? and table_name = ?)",
                    TargetSchema.ofTable(table.get(0), table.get(1)).key(),
                    table.get(0),
                    table.get(1)));
    Map.of(
            "logged_loads", "id = last_run_id",
            "verifications", "id = run_id",
            "drift_reports", "id = run_id",
            "slots", "slot_id = slots.id order by runs.id limit 1",
            "unscoped_guards",
                "lower(name) = substr(load_key, 6) and copy_definition is null order by recency desc limit 1")
        .forEach(
            (table, itsRun) ->
                open.execute(
                    "update %s set target_keys = coalesce((select runs.target_keys from runs where %s), '')"
                        .formatted(table, itsRun)));
  }
}
