package arthook.engine;

/**
 * The nth hit of a site in a step. The host writes {@code site.hit}, or {@code site!hit} if only the trap
 * sees it. An {@code e} follows if the hits are those of the framework's own threads.
 */
final class Spot {
    /** Its place in its order. */
    final int index;
    /** The site, and its twins in code of which each hook gets a copy. */
    final int[] sites;
    final int hit;
    final boolean pausesNatively;
    final boolean isElsewhere;
    int attempts;

    Spot(int index, String text, String[] twins) {
        this.index = index;
        pausesNatively = text.indexOf('!') >= 0;
        int mark = text.indexOf(pausesNatively ? '!' : '.');
        isElsewhere = text.endsWith("e");
        hit = Integer.parseInt(text.substring(mark + 1, text.length() - (isElsewhere ? 1 : 0)));
        String[] ids = {text.substring(0, mark)};
        for (String family : twins) {
            if (family.startsWith(ids[0] + ":")) ids = family.split(":");
        }
        sites = new int[ids.length];
        for (int at = 0; at < ids.length; at++) sites[at] = Integer.parseInt(ids[at]);
    }
}
