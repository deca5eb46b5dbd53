"""Scripts against the results that Flink gave for them."""

import pytest
from recordings import CONFORMANCE, TESTS, check


@pytest.mark.parametrize("threads", [1, 4])
def test_the_conformance_cases_that_need_no_real_data(threads):
    families = {path.name.split("-")[0] for path in (CONFORMANCE / "cases").glob("*.sql")}
    check(CONFORMANCE / "cases", threads, *sorted(families - {"real"}))


@pytest.mark.parametrize("threads", [1, 4])
@pytest.mark.parametrize("folder", ["formats", "people", "rules"])
def test_our_own_scripts(folder, threads):
    check(TESTS / "sql" / "scripts" / folder, threads)
