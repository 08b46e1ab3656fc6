package org.crossdock.task.formats.dm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.HexFormat;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.crossdock.spi.Problem;
import org.crossdock.task.TextFiles;
import org.crossdock.task.formats.read.Setting;

/** DM's encrypted passwords: in Base64, an IV, an at sign, and the text under AES-256 in CFB mode. */
final class DmCipher {
    private static final int IV_BYTES = 16;

    private final SecretKeySpec key;

    private DmCipher(byte[] key) {
        this.key = new SecretKeySpec(key, "AES");
    }

    static DmCipher read(Path file) {
        String digits = TextFiles.read(file, "key file").strip();
        if (!digits.matches("\\p{XDigit}{64}")) {
            throw new Problem(
                            Problem.Code.BAD_TASK,
                            file.toString(),
                            "The key file does not hold 64 hexadecimal digits.",
                            "Give the file that DM's secret-key-path names.")
                    .exception();
        }
        return new DmCipher(HexFormat.of().parseHex(digits));
    }

    /** As in DM, any other text is the password itself. */
    static boolean isEncrypted(String text) {
        return text.length() % 4 == 0
                && text.matches("[A-Za-z0-9+/]{23,}+={0,2}")
                && Base64.getDecoder().decode(text)[IV_BYTES] == '@';
    }

    String decrypt(String text) {
        byte[] bytes = Base64.getDecoder().decode(text);
        try {
            Cipher cipher = Cipher.getInstance("AES/CFB/NoPadding");
            cipher.init(Cipher.DECRYPT_MODE, key, new IvParameterSpec(bytes, 0, IV_BYTES));
            String plain = new String(cipher.doFinal(bytes, IV_BYTES + 1, bytes.length - IV_BYTES - 1), UTF_8);
            // The format has no checksum, so a wrong key shows only in bytes that are no text.
            if (plain.chars().anyMatch(character -> character == 0xFFFD || Character.isISOControl(character))) {
                throw Setting.objection(
                        "The key does not decrypt this password.", "Give the key with which it was encrypted.");
            }
            return plain;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java has AES in CFB mode.", e);
        }
    }
}
