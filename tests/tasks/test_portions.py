from rolelogic.tasks.portions import portions


def test_long_sentences_go_few_at_a_time():
    lengths = [25] * 300 + [1000, 1000] + [200] * 15
    found = list(portions(lengths, int))
    assert list(map(len, found)) == [256, 44, 1, 1, 10, 5]
    assert [length for portion in found for length in portion] == lengths
