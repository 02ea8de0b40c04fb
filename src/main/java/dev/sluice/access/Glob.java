package dev.sluice.access;

/** Names of topics or groups, with {@code *} for any run of characters and {@code ?} for one. */
public record Glob(String text) {
    static final Glob ANY = new Glob("*");

    /** How configuration makes one for topics. */
    public static Glob of(String text) {
        String stripped = text.strip();
        if (!stripped.matches("[\\w.*?-]+")) {
            throw new IllegalArgumentException("A topic glob holds letters, digits, '.', '_', '-', '*' and '?'");
        }
        return new Glob(stripped);
    }

    /** Unlike a regular expression, this goes back only to the last star, so no name can make it slow. */
    boolean matches(String name) {
        int inGlob = 0;
        int inName = 0;
        int afterStar = -1;
        int starEnd = 0;
        while (inName < name.length()) {
            boolean more = inGlob < text.length();
            if (more && text.charAt(inGlob) == '*') {
                afterStar = ++inGlob;
                starEnd = inName;
            } else if (more && (text.charAt(inGlob) == '?' || text.charAt(inGlob) == name.charAt(inName))) {
                inGlob++;
                inName++;
            } else if (afterStar >= 0) {
                inGlob = afterStar;
                inName = ++starEnd;
            } else {
                return false;
            }
        }
        while (inGlob < text.length() && text.charAt(inGlob) == '*') {
            inGlob++;
        }
        return inGlob == text.length();
    }
}
