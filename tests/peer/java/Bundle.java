package android.os;

/** Holds one text. */
public class Bundle {
    private String key;
    private String value;

    public void putString(String key, String value) {
        this.key = key;
        this.value = value;
    }

    public String getString(String wanted) {
        return wanted.equals(key) ? value : null;
    }

    @Override
    public String toString() {
        return key + "=" + value;
    }
}
