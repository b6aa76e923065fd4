from breadcade.targets.firmware.stack import Routine, deepest


def test_calls_add_up_and_jumps_do_not():
    routines = {
        "main": Routine(2, {"left", "right"}),
        "left": Routine(10, jumps={"leaf"}),
        "right": Routine(3, {"leaf"}),
        "leaf": Routine(20),
    }
    assert deepest(routines, "main", [], 0, "stop") == 25


def test_only_the_deepest_interrupt_goes_on_top():
    routines = {"main": Routine(8), "a": Routine(4, {"b"}), "b": Routine(6)}
    assert deepest(routines, "main", ["a", "b"], 36, "stop") == 8 + 36 + 10


def test_a_stop_starts_from_an_empty_stack_however_deep_it_was_reached():
    routines = {
        "main": Routine(2, {"draw"}),
        "draw": Routine(30, {"stop"}),
        "stop": Routine(5, {"draw"}),
    }
    assert (
        deepest(routines, "main", [], 0, "stop") == 5 + 30 + 5
    )  # a check may fail again in the report


def test_routines_that_jump_into_each_other_count_whichever_is_entered():
    routines = {
        "main": Routine(0, {"a", "deep"}),
        "deep": Routine(100, {"b"}),
        "a": Routine(7, {"b"}),
        "b": Routine(1, {"a"}),
    }
    assert deepest(routines, "main", [], 0, "stop") == 108
