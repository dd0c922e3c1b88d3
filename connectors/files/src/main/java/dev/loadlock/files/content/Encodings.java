package dev.loadlock.files.content;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.tika.detect.EncodingResult;
import org.apache.tika.ml.chardetect.MojibusterEncodingDetector;

/** Asks Apache Tika's detector about text that is not UTF-8. Only such text loads the library. */
final class Encodings {
  static final Charset WESTERN = Charset.forName("windows-1252");

  /** Of the best score. A few accents fit many encodings nearly as well. */
  private static final double LEAST_SCORE = 0.7;

  /** The encodings of DOS and of old Macs have a letter where Windows has its apostrophe. */
  private static final double WEIGHT_OF_RARE = 0.25;

  private static final Pattern WORD_OF_ANOTHER_SCRIPT = Pattern.compile("[^\\x00-\\x7f]{2}");
  private static final MojibusterEncodingDetector DETECTOR = detector();

  private Encodings() {}

  /** UTF-16 without a byte-order mark, if the bytes are that. */
  static Optional<Charset> wide(byte[] sample) {
    return DETECTOR.detect(sample).stream()
        .limit(1)
        .map(EncodingResult::getCharset)
        .filter(charset -> charset.name().startsWith("UTF-16"))
        .findFirst();
  }

  /** {@link #WESTERN} wherever that fits about as well as the likeliest. */
  static Charset likeliest(byte[] sample) {
    String western = new String(sample, WESTERN);
    // Any pair of bytes is some Chinese character, so one alone says nothing.
    List<EncodingResult> results =
        DETECTOR.detect(sample).stream()
            .filter(
                result ->
                    result.getCharset().equals(UTF_8)
                        || isSingleByte(result.getCharset())
                        || WORD_OF_ANOTHER_SCRIPT
                            .matcher(new String(sample, result.getCharset()))
                            .find())
            .toList();
    return results.stream()
        .max(Comparator.comparingDouble(result -> weight(result, sample, western)))
        .map(EncodingResult::getCharset)
        .filter(best -> !new String(sample, best).equals(western))
        .orElse(WESTERN);
  }

  private static double weight(EncodingResult result, byte[] sample, String western) {
    if (new String(sample, result.getCharset()).equals(western)) {
      return result.getConfidence() / LEAST_SCORE;
    }
    return result.getConfidence()
        * (result.getCharset().name().matches("x-MacRoman|IBM85.") ? WEIGHT_OF_RARE : 1);
  }

  private static boolean isSingleByte(Charset charset) {
    return charset.canEncode() && charset.newEncoder().maxBytesPerChar() == 1;
  }

  private static MojibusterEncodingDetector detector() {
    try {
      return new MojibusterEncodingDetector();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
