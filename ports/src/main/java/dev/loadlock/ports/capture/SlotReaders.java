package dev.loadlock.ports.capture;

import java.util.Set;

/**
 * A project's tables that read a slot, by which a stream tells that project and its environment
 * from another. Ask only once the whole project has been read.
 */
public interface SlotReaders {
  /** Names the databases and schemas that those tables are in, without secrets. */
  Set<String> places(ChangeStream stream);
}
