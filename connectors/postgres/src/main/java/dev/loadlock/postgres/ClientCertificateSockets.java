package dev.loadlock.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.loadlock.core.run.RunFailure;
import dev.loadlock.core.text.Words;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Arrays;
import java.util.Base64;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.postgresql.PGProperty;
import org.postgresql.jdbc.SslMode;
import org.postgresql.ssl.NonValidatingFactory;
import org.postgresql.ssl.WrappedFactory;
import org.postgresql.util.PSQLException;

/**
 * TLS sockets that present a client certificate. The driver's own read PKCS #8 keys only, of an
 * algorithm named in advance; libpq's users also have OpenSSL's traditional RSA and EC keys.
 */
public final class ClientCertificateSockets extends WrappedFactory {
  private static final Pattern PEM_KEY =
      Pattern.compile("-----BEGIN (RSA |EC )?PRIVATE KEY-----([\\sA-Za-z0-9+/=]*)-----END");
  private static final int SEQUENCE = 0x30;
  private static final int OCTET_STRING = 0x04;

  /** The driver calls this with the connection's settings. */
  public ClientCertificateSockets(Properties settings)
      throws GeneralSecurityException, IOException, PSQLException {
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(identity(settings), trust(settings), null);
    factory = context.getSocketFactory();
  }

  private static KeyManager[] identity(Properties settings)
      throws GeneralSecurityException, IOException {
    Certificate[] chain =
        certificates("sslcert", requireNonNull(PGProperty.SSL_CERT.getOrDefault(settings)));
    PrivateKey key =
        key(requireNonNull(PGProperty.SSL_KEY.getOrDefault(settings)), chain[0].getPublicKey());
    verifyPair(key, chain[0].getPublicKey());
    KeyStore store = emptyStore();
    store.setKeyEntry("client", key, new char[0], chain);
    KeyManagerFactory managers =
        KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    managers.init(store, new char[0]);
    return managers.getKeyManagers();
  }

  // The server may hang up on a wrong key without a word, which would look like a network fault.
  private static void verifyPair(PrivateKey key, PublicKey certified)
      throws GeneralSecurityException {
    Signature signature =
        Signature.getInstance(
            switch (key.getAlgorithm()) {
              case "RSA", "RSASSA-PSS" -> "SHA256withRSA";
              case "EC" -> "SHA256withECDSA";
              default -> key.getAlgorithm();
            });
    signature.initSign(key);
    signature.update(certified.getEncoded());
    byte[] signed = signature.sign();
    signature.initVerify(certified);
    signature.update(certified.getEncoded());
    try {
      if (signature.verify(signed)) {
        return;
      }
    } catch (SignatureException e) {
      // The two keys differ even in size.
    }
    throw new RunFailure("sslkey is not the key of sslcert. Give the certificate's own key.");
  }

  private static TrustManager[] trust(Properties settings)
      throws GeneralSecurityException, IOException, PSQLException {
    if (!SslMode.of(settings).verifyCertificate()) {
      return new TrustManager[] {new NonValidatingFactory.NonValidatingTM()};
    }
    String file =
        Objects.requireNonNullElse(
            PGProperty.SSL_ROOT_CERT.getOrDefault(settings),
            System.getProperty("user.home") + "/.postgresql/root.crt");
    KeyStore store = emptyStore();
    for (Certificate root : certificates("sslrootcert", file)) {
      store.setCertificateEntry("root" + store.size(), root);
    }
    TrustManagerFactory managers = TrustManagerFactory.getInstance("PKIX");
    managers.init(store);
    return managers.getTrustManagers();
  }

  // PKCS #12 would spend a tenth of a second on encrypting a key that never leaves memory.
  private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    return store;
  }

  private static Certificate[] certificates(String setting, String file) {
    // One file may hold both the certificate and its key.
    byte[] content =
        new String(read(setting, file), ISO_8859_1)
            .replaceAll(
                "(?s)-----BEGIN ((?:\\w+ )?PRIVATE KEY|EC PARAMETERS)-----.*?-----END \\1-----", "")
            .getBytes(ISO_8859_1);
    try {
      Certificate[] found =
          CertificateFactory.getInstance("X.509")
              .generateCertificates(new ByteArrayInputStream(content))
              .toArray(Certificate[]::new);
      if (found.length > 0) {
        return found;
      }
    } catch (CertificateException e) {
      // Its message would say no more than the one below.
    }
    throw new RunFailure(setting + " (" + file + ") holds no certificate. Give a PEM file.");
  }

  private static PrivateKey key(String file, PublicKey certified) {
    byte[] content = read("sslkey", file);
    String text = new String(content, ISO_8859_1);
    if (text.contains("ENCRYPTED")) {
      throw new RunFailure(
          "sslkey ("
              + file
              + ") has a passphrase. Give a copy without one, made by: openssl pkey -in "
              + Words.shellWord(file)
              + " -out plain.key");
    }
    try {
      Matcher pem = PEM_KEY.matcher(text);
      if (pem.find()) {
        byte[] key = Base64.getMimeDecoder().decode(pem.group(2));
        content = pem.group(1) == null ? key : asPkcs8(key, certified);
      }
      return KeyFactory.getInstance(certified.getAlgorithm())
          .generatePrivate(new PKCS8EncodedKeySpec(content));
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new RunFailure(
          "sslkey ("
              + file
              + ") holds no "
              + certified.getAlgorithm()
              + " private key, which sslcert needs. Give the certificate's key as a PEM file.");
    }
  }

  /** A traditional key lacks only the name of its algorithm, with which the public key starts. */
  private static byte[] asPkcs8(byte[] key, PublicKey certified) {
    byte[] info = certified.getEncoded();
    int start = info[1] < 0 ? 2 + (info[1] & 0x7f) : 2;
    byte[] algorithm = Arrays.copyOfRange(info, start, start + 2 + info[start + 1]);
    byte[] version = {2, 1, 0};
    return element(SEQUENCE, version, algorithm, element(OCTET_STRING, key));
  }

  private static byte[] element(int tag, byte[]... parts) {
    int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
    ByteArrayOutputStream element = new ByteArrayOutputStream();
    element.write(tag);
    if (length > 0xff) {
      element.write(0x82);
      element.write(length >> 8);
    } else if (length > 0x7f) {
      element.write(0x81);
    }
    element.write(length);
    Arrays.stream(parts).forEach(element::writeBytes);
    return element.toByteArray();
  }

  private static byte[] read(String setting, String file) {
    try {
      return Files.readAllBytes(Path.of(file));
    } catch (IOException e) {
      throw new RunFailure("Cannot read " + setting + " (" + file + "): " + Words.reason(e) + ".");
    }
  }
}
