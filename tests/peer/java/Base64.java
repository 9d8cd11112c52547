package android.util;

public class Base64 {
    public static byte[] decode(String text, int urlSafe) {
        return java.util.Base64.getUrlDecoder().decode(text);
    }
}
