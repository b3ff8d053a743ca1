import live
import pytest
from playwright.sync_api import expect

CELL = r"""
from fdawidgets.course import Choice, Number, Right, Wrong
options = [Wrong("More", "Too wiggly."), Right(r"A larger $\lambda$")]
display(Choice(question="Which is smoother?", options=options, solution=r"Since $\frac{1}{2} < 1$."))
display(Number(question="What is half of one?", answer=0.5))
"""


@pytest.mark.parametrize("kind", ["lab", "notebook", "voila"])
def test_exercises_reply_to_mouse_and_keyboard_and_draw_their_maths(browser, kind):
    with live.serve(browser, kind) as host, host.open(CELL, wait_for=".fda-exercise input") as tab:
        choice, number = tab.page.locator(".fda-exercise").all()
        choice.locator(".fda-answer").first.click()
        expect(choice.get_by_role("alert")).to_contain_text("Too wiggly.")
        tab.page.keyboard.press("Tab")
        tab.page.keyboard.press("Enter")
        expect(choice.get_by_role("alert")).to_contain_text("Right.")

        formula = choice.locator("details mjx-container")
        expect(formula).to_be_hidden()
        choice.locator("summary").press("Enter")
        expect(formula).to_be_visible()

        number.get_by_label("Your answer").fill("0,5")
        tab.page.keyboard.press("Enter")
        expect(number.get_by_role("alert")).to_contain_text("Right.")


def test_all_four_kinds_pass_axe_in_both_themes(lab, serious_faults):
    cells = ["from fdawidgets import course", *(f"course.exercise({key!r})" for key in ("2.1", "2.4", "3.2"))]
    with lab.open(*cells, "course.exercise('0.2', lambda y, fitted: 1 / 0)", size=(1366, 2600)) as tab:
        expect(tab.page.locator(".fda-exercise")).to_have_count(4)
        tab.page.locator(".fda-answer").first.click()
        tab.page.get_by_label("Your answer").fill("1.4")
        for button in tab.page.locator(".fda-exercise").get_by_role("button", name="Check").all():
            button.click()
        expect(tab.page.locator(".fda-verdict")).to_have_count(4)
        for fold in tab.page.locator(".fda-exercise summary").all():
            fold.press("Enter")
        tab.settle()
        assert serious_faults(tab) == []
        tab.darken()
        assert serious_faults(tab) == []
