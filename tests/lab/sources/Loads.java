/** usage: Loads PATH... Says of each library that it loaded, or why it did not. */
public class Loads {
    public static void main(String[] paths) {
        for (String path : paths) {
            try {
                System.load(path);
                System.out.println("loaded");
            } catch (UnsatisfiedLinkError error) {
                System.out.println(error.getMessage());
            }
        }
    }
}
