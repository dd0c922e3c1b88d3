package dev.loadlock.app;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Some grants, and the rights that they give on a lake table and on a transformation: view, edit,
 * execute or admin.
 */
record GrantHolder(String grants, String onLake, String onWarehouse) {
  static final List<GrantHolder> ALL =
      List.of(
          new GrantHolder("", "", ""),
          new GrantHolder("lake.view", "v", ""),
          new GrantHolder("lake.edit", "e", ""),
          new GrantHolder("lake.execute", "x", ""),
          new GrantHolder("lake.edit,lake.execute", "ex", ""),
          new GrantHolder("lake.view,lake.edit,warehouse.view,warehouse.execute", "ve", "vx"),
          new GrantHolder("lake.view,lake.execute,warehouse.view,warehouse.edit", "vx", "ve"),
          new GrantHolder("warehouse.view", "", "v"),
          new GrantHolder("warehouse.edit", "", "e"),
          new GrantHolder("warehouse.execute", "", "x"),
          new GrantHolder("warehouse.edit,warehouse.execute", "", "ex"),
          new GrantHolder("lake.edit,warehouse.execute", "e", "x"),
          new GrantHolder(everyRight("lake", "APP__*"), "vex", ""),
          new GrantHolder(everyRight("warehouse", "dim_?tem"), "", "vex"),
          new GrantHolder(everyRight("lake", "app") + "," + everyRight("lake", "dim_*"), "", ""),
          new GrantHolder(
              everyRight("warehouse", "from_shop") + "," + everyRight("warehouse", "app__*"),
              "",
              ""),
          new GrantHolder(
              everyRight("lake", "*") + "," + everyRight("warehouse", "*"), "vex", "vex"),
          new GrantHolder("admin", "vexa", "vexa"));

  private static String everyRight(String area, String pattern) {
    return String.join(
        ",",
        Stream.of("view", "edit", "execute")
            .map(right -> area + "." + right + ":" + pattern)
            .toList());
  }

  /** Run 1 has loaded the lake table app__items, and run 2 the transformation from_shop. */
  static Sandbox loadedProject(Path folder) {
    Sandbox box = new Sandbox(folder);
    box.source(
        "name = 'app__items'",
        "[dimensions.dim_item]\nunique_key = ['id']",
        "[transformations.from_shop]\ntable = 'dim_item'\nsource_system = 'shop'\npattern = 'full_reload'",
        "sql = 'select * from raw.app__items'");
    box.ids(10);
    box.json(0, "load");
    return box;
  }
}
