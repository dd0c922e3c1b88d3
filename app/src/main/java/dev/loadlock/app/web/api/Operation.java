package dev.loadlock.app.web.api;

import dev.loadlock.app.web.Exchange;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpStatus;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;

/**
 * One route of the API. The same declaration checks its input and describes it to clients.
 *
 * @param id names it in generated clients
 * @param fields of the query for a GET, else of the body
 */
record Operation(
    String id,
    HandlerType method,
    String path,
    String summary,
    List<RequestField> fields,
    Answer answer,
    BiFunction<Exchange, Input, Map<String, Object>> handler) {

  /** What success looks like; {@code schema} is a name in {@link Schemas}. */
  record Answer(HttpStatus status, String schema) {
    static Answer ok(String schema) {
      return new Answer(HttpStatus.OK, schema);
    }

    static Answer created(String schema) {
      return new Answer(HttpStatus.CREATED, schema);
    }
  }

  boolean takesQuery() {
    return method.equals(HandlerType.GET);
  }
}
