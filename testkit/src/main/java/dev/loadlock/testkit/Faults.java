package dev.loadlock.testkit;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Wraps connections, and makes one chosen statement fail before or after it takes effect. */
public final class Faults implements UnaryOperator<Connection> {
  /** When, and how lastingly, a statement fails. */
  public enum Moment {
    BEFORE,
    AFTER,
    /** After it takes effect, and so does every later statement: the process is as good as dead. */
    FROM_THEN_ON
  }

  /** A read or a write of a file or an object. */
  @FunctionalInterface
  public interface Step<T> {
    T take() throws IOException;
  }

  private int statementsLeft = -1;
  private Moment moment = Moment.BEFORE;
  private boolean fired;

  /** Fails the statement with this number, counted from 1 and from now. */
  public synchronized void arm(int statement, Moment when) {
    statementsLeft = statement;
    moment = when;
    fired = false;
  }

  /** Ends the fault, and says whether it was reached. */
  public synchronized boolean disarm() {
    boolean reached = fired;
    arm(-1, Moment.BEFORE);
    return reached;
  }

  @Override
  public Connection apply(Connection connection) {
    return proxy(
        Connection.class,
        (proxy, method, arguments) -> {
          Object result = call(connection, method, arguments);
          return result instanceof PreparedStatement statement ? failing(statement) : result;
        });
  }

  /** Counts any other step as a statement, for a target without connections. */
  public <T> T step(Step<T> step) throws IOException {
    Optional<Moment> fault = next();
    if (fault.isEmpty()) {
      return step.take();
    }
    if (fault.get() != Moment.BEFORE) {
      step.take();
    }
    throw new IOException("injected fault");
  }

  private PreparedStatement failing(PreparedStatement statement) {
    return proxy(
        PreparedStatement.class,
        (proxy, method, arguments) -> {
          if (!method.getName().startsWith("execute")) {
            return call(statement, method, arguments);
          }
          Optional<Moment> fault = next();
          Object result =
              fault.equals(Optional.of(Moment.BEFORE)) ? null : call(statement, method, arguments);
          if (fault.isPresent()) {
            throw new SQLException("injected fault");
          }
          return result;
        });
  }

  private synchronized Optional<Moment> next() {
    if (fired) {
      return moment == Moment.FROM_THEN_ON ? Optional.of(Moment.BEFORE) : Optional.empty();
    }
    fired = statementsLeft > 0 && --statementsLeft == 0;
    return fired ? Optional.of(moment) : Optional.empty();
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(
        Proxy.newProxyInstance(Faults.class.getClassLoader(), new Class<?>[] {type}, handler));
  }

  private static @Nullable Object call(Object target, Method method, Object @Nullable [] arguments)
      throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw requireNonNull(e.getCause());
    }
  }
}
