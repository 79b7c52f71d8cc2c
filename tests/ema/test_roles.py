import pytest

from articulatory.core.errors import InputError
from articulatory.ema.roles import assign_roles


@pytest.mark.parametrize(
    ("names", "given", "roles"),
    [
        ("TR TB TT UL LL ML JAW", None, "T3|T2|T1|upperlip|lowerlip|ML|jaw"),
        ("T1 T2 TL TR", None, "T1|T2|TL|TR"),
        ("TT TB TD TL TR", None, "T1|T2|T3|TL|TR"),
        ("tongue_tip TongueBlade TB TD", None, "T1|T2|T3|T4"),
        ("TT TD", None, "T1|T3"),
        ("TT TB TR JAW", "t1=tt, T2=TB", "T1|T2|TR (unused)|jaw"),
        ("TT TB TR x", "TL=4", "T1|T2|T3|TL"),
        ("1 2 5", {"T1": 5, "T2": "01"}, "T2|2|T1"),
    ],
)
def test_roles_come_from_names_and_from_the_user(names, given, roles):
    assert "|".join(assign_roles(names.split(), given)) == roles


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("T9=TT", "not a coil's role"),
        ("T1=XX", "no coil XX, only TT, TB"),
        ("T1=TT,T2=1", "two roles"),
        ("TT,TB", "as in T1="),
    ],
)
def test_a_wrong_list_says_what_is_wrong(given, cause):
    with pytest.raises(InputError, match=cause):
        assign_roles(["TT", "TB"], given)
