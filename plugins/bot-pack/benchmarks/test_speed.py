from dicecourt_bot_pack import Tourist


def test_tourist(benchmark_bot):
    benchmark_bot("ireland", Tourist)
