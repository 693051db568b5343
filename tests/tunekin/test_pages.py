from django.core.management import call_command
from django.views.defaults import server_error
from playwright.sync_api import expect


def test_the_sign_in_page_is_styled_under_the_content_policy(page):
    response = page.goto("/sign-in/")
    assert "default-src 'self'" in response.headers["content-security-policy"]
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    assert page.evaluate("document.styleSheets[0].cssRules.length") > 10


def test_the_browser_fixture_notices_refused_content(page, console):
    page.goto("/sign-in/")
    with page.expect_console_message():
        page.evaluate("document.body.setAttribute('style', 'color: red')")
    assert "Content Security Policy" in console.unexpected()[0]
    console.allow("Content Security Policy")


def test_the_error_page_needs_no_database(rf):
    assert "Something went wrong" in server_error(rf.get("/")).text


def test_no_model_lacks_its_migration(db):
    call_command("makemigrations", "--check", "--dry-run")
