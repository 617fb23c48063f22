from undula.file_names import FileNames


def test_names_that_clean_up_alike_stay_distinct():
    names = FileNames(".png")
    claimed = [names.claim(monitor, "Ex") for monitor in ("a b", "a$b", "A_B")]
    assert claimed == ["a_b_Ex.png", "a_b_Ex-2.png", "A_B_Ex-3.png"]


def test_no_name_is_a_path_or_an_option():
    assert FileNames(".png").claim("-../..\\up", "Ex") == "up_Ex.png"


def test_a_long_name_fits_the_file_system():
    name = FileNames(".png").claim("波" * 500, "Ex")
    assert len(name.encode()) <= 255
    assert name.endswith("波_Ex.png")
