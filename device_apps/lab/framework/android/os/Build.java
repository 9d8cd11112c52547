package android.os;

/** VERSION_CODES is left out: its fields are constants, which javac copies into their users. */
public class Build {
    public static final String BOARD = SystemProperties.get("ro.product.board");
    public static final String BRAND = SystemProperties.get("ro.product.brand");
    public static final String CPU_ABI = SystemProperties.get("ro.product.cpu.abi");
    public static final String CPU_ABI2 = "";
    public static final String DISPLAY = SystemProperties.get("ro.build.display.id");
    public static final String ID = SystemProperties.get("ro.build.id");
    public static final String TAGS = SystemProperties.get("ro.build.tags");
    public static final boolean IS_DEBUGGABLE = SystemProperties.getBoolean("ro.debuggable", false);
    public static final String DEVICE = SystemProperties.get("ro.product.device");
    public static final String FINGERPRINT = SystemProperties.get("ro.build.fingerprint");
    public static final String HARDWARE = SystemProperties.get("ro.hardware");
    public static final String MANUFACTURER = SystemProperties.get("ro.product.manufacturer");
    public static final String MODEL = SystemProperties.get("ro.product.model");
    public static final String PRODUCT = SystemProperties.get("ro.product.name");
    public static final String TYPE = SystemProperties.get("ro.build.type");
    public static final String[] SUPPORTED_ABIS = {CPU_ABI};
    public static final String[] SUPPORTED_64_BIT_ABIS = {CPU_ABI};
    public static final String[] SUPPORTED_32_BIT_ABIS = {};

    public static class VERSION {
        public static final String CODENAME = SystemProperties.get("ro.build.version.codename");
        public static final String INCREMENTAL = SystemProperties.get("ro.build.version.incremental");
        public static final String SDK = SystemProperties.get("ro.build.version.sdk");
        public static final String SECURITY_PATCH = SystemProperties.get("ro.build.version.security_patch");
        public static final String RELEASE = SystemProperties.get("ro.build.version.release");
        public static final int PREVIEW_SDK_INT = SystemProperties.getInt("ro.build.version.preview_sdk", 0);
        public static final int SDK_INT = SystemProperties.getInt("ro.build.version.sdk", 0);
    }
}
