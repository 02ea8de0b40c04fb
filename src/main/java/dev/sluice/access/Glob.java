package dev.sluice.access;

/** Topic names, with {@code *} for any run of characters and {@code ?} for one. */
public record Glob(String text) {
    static final Glob ANY = new Glob("*");

    /** How configuration makes one. */
    public static Glob of(String text) {
        String stripped = text.strip();
        if (!stripped.matches("[\\w.*?-]+")) {
            throw new IllegalArgumentException("A topic glob holds letters, digits, '.', '_', '-', '*' and '?'");
        }
        return new Glob(stripped);
    }

    /** Unlike a regular expression, this goes back only to the last star, so no name can make it slow. */
    boolean matches(String topic) {
        int inGlob = 0;
        int inTopic = 0;
        int afterStar = -1;
        int starEnd = 0;
        while (inTopic < topic.length()) {
            boolean more = inGlob < text.length();
            if (more && text.charAt(inGlob) == '*') {
                afterStar = ++inGlob;
                starEnd = inTopic;
            } else if (more && (text.charAt(inGlob) == '?' || text.charAt(inGlob) == topic.charAt(inTopic))) {
                inGlob++;
                inTopic++;
            } else if (afterStar >= 0) {
                inGlob = afterStar;
                inTopic = ++starEnd;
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
