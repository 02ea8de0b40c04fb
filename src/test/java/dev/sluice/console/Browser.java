package dev.sluice.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.testing.Api;
import dev.sluice.testing.Installed;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.logging.Level;
import org.awaitility.core.ConditionFactory;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium, used as a person would: by labels and visible text. Each step waits until the page allows it. */
final class Browser implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    /** An open dialog shuts out the rest of the page. */
    private static final String REACHABLE = "(//dialog[@open] | //body[not(//dialog[@open])])[last()]";

    private final ChromeDriver driver;

    Browser() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(Installed.program("chromium").toFile())
                .addArguments(
                        "--headless", "--disable-gpu", "--disable-quic", "--disable-dev-shm-usage", "--no-first-run")
                .addArguments("--disable-background-networking", "--disable-component-update", "--disable-sync")
                .addArguments("--window-size=1280,1000");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        ChromeDriverService service = new ChromeDriverService.Builder()
                .usingDriverExecutable(Installed.program("chromedriver").toFile())
                .withTimeout(PATIENCE)
                .build();
        driver = new ChromeDriver(service, options);
        emulate("setLocaleOverride", Map.of("locale", "en-US"));
        emulate("setTimezoneOverride", Map.of("timezoneId", "Asia/Kolkata"));
    }

    /** Loads the console afresh, at a view such as {@code topics/orders}. */
    void open(Api api, String view) {
        driver.get("about:blank");
        driver.get(api.base().resolve("/#/" + view).toString());
    }

    /** The view that the address bar holds. */
    String view() {
        return (String) run("return location.hash.slice(2)");
    }

    void click(String text) {
        act(
                By.xpath(REACHABLE + "//*[self::a or self::button[not(@disabled)]][normalize-space()='" + text + "']"),
                WebElement::click);
    }

    void clickAt(String selector) {
        act(By.cssSelector(selector), WebElement::click);
    }

    /** Replaces what a field holds. */
    void type(String label, CharSequence... keys) {
        act(field(label), input -> {
            input.sendKeys(Keys.chord(Keys.CONTROL, "a"), Keys.DELETE);
            input.sendKeys(keys);
        });
    }

    void choose(String label, String option) {
        act(
                field(label),
                select -> select.findElement(By.xpath("option[.='" + option + "']"))
                        .click());
    }

    void chooseFile(Path file) {
        act(By.cssSelector("input[type=file]"), input -> input.sendKeys(file.toString()));
    }

    /** Sends keys to whatever has the focus. */
    void press(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
    }

    void sees(String... texts) {
        eventually()
                .untilAsserted(() -> assertThat(String.join("", texts("body"))).contains(texts));
    }

    /** Waits until the elements that a CSS selector finds have exactly these texts. */
    void shows(String selector, String... expected) {
        eventually().untilAsserted(() -> assertThat(texts(selector)).containsExactly(expected));
    }

    /** The visible texts, each with its white space as single spaces. */
    List<String> texts(String selector) {
        List<?> texts = (List<?>) run(
                "return [...document.querySelectorAll(arguments[0])].map(e => e.innerText.replace(/\\s+/g, ' ').trim())",
                selector);
        return texts.stream().map(String::valueOf).toList();
    }

    /** The text of one element, with its layout. */
    String exactText(String selector) {
        return eventually()
                .until(
                        () -> driver.findElement(By.cssSelector(selector)).getDomProperty("textContent"),
                        Objects::nonNull);
    }

    Object run(String script, Object... arguments) {
        return driver.executeScript(script, arguments);
    }

    void emulate(String command, Map<String, Object> parameters) {
        driver.executeCdpCommand("Emulation." + command, parameters);
    }

    /** Leaves the page, and fails on any uncaught error or breach of the Content-Security-Policy. */
    void leave() {
        run("if (location.protocol === 'http:') sessionStorage.clear()");
        driver.get("about:blank");
        assertThat(driver.manage().logs().get(LogType.BROWSER).getAll())
                .filteredOn(entry -> entry.getLevel().equals(Level.SEVERE))
                .extracting(LogEntry::getMessage)
                .allMatch(message -> message.matches("\\S+/api/\\S+ - Failed to load resource.*"), "a failed API call");
    }

    static ConditionFactory eventually() {
        return await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(50))
                .atMost(PATIENCE)
                .ignoreExceptions();
    }

    private static By field(String label) {
        return By.xpath(REACHABLE + "//*[self::input or self::textarea or self::select][@aria-label='" + label
                + "' or parent::label[starts-with(normalize-space(), '" + label + "')]]");
    }

    private void act(By target, Consumer<WebElement> action) {
        eventually().untilAsserted(() -> action.accept(driver.findElement(target)));
    }

    @Override
    public void close() {
        driver.quit();
    }
}
