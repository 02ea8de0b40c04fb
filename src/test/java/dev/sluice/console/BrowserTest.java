package dev.sluice.console;

import dev.sluice.testing.ServiceTest;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** The base of tests that use the console in a browser, which each class starts once. */
abstract class BrowserTest extends ServiceTest {
    static Browser browser;

    @BeforeEach
    void startBrowser() {
        if (browser == null) {
            browser = new Browser();
        }
    }

    @AfterEach
    void leavePage() {
        if (browser != null) {
            browser.leave();
        }
    }

    @AfterAll
    static void stopBrowser() {
        if (browser != null) {
            browser.close();
            browser = null;
        }
    }

    void open(String view) {
        browser.open(api, view);
    }
}
