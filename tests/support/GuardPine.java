import javassist.ClassPool;
import javassist.CtClass;
import javassist.CtMethod;

/** usage: GuardPine OUT JAR... Writes Pine's entry class with a guard around its backup call. */
public final class GuardPine {
    public static void main(String[] arguments) throws Exception {
        ClassPool pool = new ClassPool(true);
        for (int i = 1; i < arguments.length; i++) pool.appendClassPath(arguments[i]);
        CtClass pine = pool.get("top.canyie.pine.Pine");
        pine.getDeclaredMethod("initialize").insertAfter("arthook.sample.LentGuard.start();");
        CtMethod call = pine.getDeclaredMethod("callBackupMethod");
        call.insertAfter("arthook.sample.LentGuard.release();", true);
        call.insertBefore("arthook.sample.LentGuard.hold();");
        pine.writeFile(arguments[0]);
    }
}
