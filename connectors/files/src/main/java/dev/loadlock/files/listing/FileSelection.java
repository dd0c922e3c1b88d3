package dev.loadlock.files.listing;

import static java.util.stream.Collectors.joining;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.text.Words;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** The {@code path} setting: a file, a folder or a glob. */
public final class FileSelection {
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");
  private static final Pattern HOUSEKEEPING =
      Pattern.compile(
          "\\..*|~\\$.*|_(SUCCESS|(common_)?metadata|temporary|spark_metadata|delta_log)"
              + "|_(started|committed)_\\d+|__MACOSX|(?i:thumbs\\.db|desktop\\.ini)"
              + "|(?i:.*\\.(crc|tmp|temp|part|partial|filepart|crdownload|inprogress|_COPYING_))");
  private static final Pattern NOTICE =
      Pattern.compile("(?i)(readme|licen[cs]e|notice|changelog|manifest|\\w+sums)(\\.txt)?");
  private static final Pattern NEUTRAL_EXTENSION = Pattern.compile("|txt|dat|\\d+");
  private static final Pattern DOCUMENT_EXTENSION =
      Pattern.compile("md|pdf|docx?|html?|png|jpe?g|md5|sha\\d*|toml|ya?ml|bak|duckdb|wal");
  private static final int MOST_NAMED = 5;

  private final Path project;
  private final String setting;
  private final @Nullable Format format;

  /** A relative {@code setting} starts at {@code project}. {@code format} is the user's, if any. */
  public FileSelection(Path project, String setting, @Nullable Format format) {
    this.project = project.toAbsolutePath().normalize();
    this.setting = setting;
    this.format = format;
  }

  public Listing list() {
    try {
      Path path = project.resolve(setting).normalize();
      if (Files.isRegularFile(path)) {
        ListedFile file = new ListedFile(path, path.getFileName().toString(), label(path));
        return new Listing(List.of(file), List.of());
      }
      Matcher wildcard = WILDCARD.matcher(setting);
      if (Files.exists(path) || !wildcard.find()) {
        return walk(path, null, Integer.MAX_VALUE);
      }
      int fixed = setting.lastIndexOf('/', wildcard.start()) + 1;
      String glob = setting.substring(fixed);
      return walk(
          project.resolve(setting.substring(0, fixed)).normalize(),
          // To the JDK, **/ stands for at least one folder; to everyone else, for none too.
          path.getFileSystem().getPathMatcher("glob:" + glob.replace("**/", "{**/,}")),
          glob.contains("**") ? Integer.MAX_VALUE : glob.split("/", -1).length);
    } catch (InvalidPathException | PatternSyntaxException e) {
      throw new RunFailure(
          Words.printable(setting) + " is not a valid path or glob. Correct path.", e);
    } catch (IOException e) {
      throw ListedFile.unreadable(
          e instanceof FileSystemException failed && failed.getFile() != null
              ? label(Path.of(failed.getFile()))
              : setting,
          e);
    }
  }

  private Listing walk(Path root, @Nullable PathMatcher glob, int depth) throws IOException {
    if (!Files.isDirectory(root)) {
      throw new RunFailure(
          label(root)
              + (Files.exists(root) ? " is neither a file nor a folder." : " does not exist.")
              + " Correct path, or put the data there.");
    }
    Walk walk = new Walk(root, glob);
    Files.walkFileTree(root, EnumSet.of(FileVisitOption.FOLLOW_LINKS), depth, walk);
    walk.files.sort(Comparator.comparing(ListedFile::nameBelowPath, NaturalOrder::compare));
    if (!walk.passedOver.isEmpty()) {
      walk.warnings.add(
          "Passed over "
              + Words.count(walk.passedOver.size(), "file")
              + " whose name does not show it to be data in a format that is read ("
              + walk.passedOver.stream().limit(MOST_NAMED).collect(joining(", "))
              + (walk.passedOver.size() > MOST_NAMED ? ", ..." : "")
              + "). To choose the files, end path with a glob such as *.csv.");
    }
    return new Listing(List.copyOf(walk.files), List.copyOf(walk.warnings));
  }

  private boolean looksLikeData(String name) {
    Optional<Format> named = Format.byName(name);
    if (named.isPresent()) {
      return format == null || format.isLike(named.get());
    }
    String extension = Format.extension(name);
    return !NOTICE.matcher(name).matches()
        && (format == null
            ? NEUTRAL_EXTENSION.matcher(extension).matches()
            : !DOCUMENT_EXTENSION.matcher(extension).matches());
  }

  private String label(Path path) {
    boolean inside = path.startsWith(project) && !path.equals(project);
    return Words.printable((inside ? project.relativize(path) : path).toString());
  }

  private final class Walk extends SimpleFileVisitor<Path> {
    private final Path root;
    private final @Nullable PathMatcher glob;
    private final List<ListedFile> files = new ArrayList<>();
    private final Set<String> passedOver = new TreeSet<>();
    private final List<String> warnings = new ArrayList<>();

    Walk(Path root, @Nullable PathMatcher glob) {
      this.root = root;
      this.glob = glob;
    }

    @Override
    public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
      if (folder.endsWith("_delta_log")) {
        warnings.add(
            label(folder)
                + " marks a Delta table. Its log is not read, so rows that the table has deleted"
                + " or replaced may be loaded too. Export the table to plain files.");
      }
      return folder.equals(root) || !isHousekeeping(folder)
          ? FileVisitResult.CONTINUE
          : FileVisitResult.SKIP_SUBTREE;
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
      Path relative = root.relativize(file);
      if (isHousekeeping(file) || (glob != null && !glob.matches(relative))) {
        return FileVisitResult.CONTINUE;
      }
      boolean wanted = isAskedFor(file) || looksLikeData(file.getFileName().toString());
      if (wanted && attributes.isSymbolicLink()) {
        throw new RunFailure(label(file) + " is a link to nothing. Repair or remove it.");
      }
      if (wanted && attributes.isRegularFile()) {
        String name = relative.toString().replace(file.getFileSystem().getSeparator(), "/");
        files.add(new ListedFile(file, name, label(file)));
      } else {
        passedOver.add(label(file));
      }
      return FileVisitResult.CONTINUE;
    }

    @Override
    public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
      if (failure instanceof FileSystemLoopException || isHousekeeping(file)) {
        return FileVisitResult.CONTINUE;
      }
      throw failure;
    }

    // A glob that ends in * says nothing about which kinds of file are wanted.
    private boolean isAskedFor(Path file) {
      return glob != null
          && !("/" + setting).endsWith("/*")
          && !setting.endsWith("**")
          && !Files.isDirectory(file);
    }

    private boolean isHousekeeping(Path path) {
      return HOUSEKEEPING.matcher(String.valueOf(path.getFileName())).matches();
    }
  }
}
