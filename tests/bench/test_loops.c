/* Every loop of bench/loops on one device, against its own text as plain C. */
#include "command/shell.h"

static void every_loop_gives_the_answer_of_plain_c(void **state)
{
    (void)state;
    shell(0, "pith-bench --backend %s --size small --milliseconds 1 --peers none --json loops.json loops",
          pith_device_describe(test_device)->name);
    shell(0, "jq -c '[.results[].verdict] | [unique, length]' loops.json");
    assert_string_equal(shell_out, "[[\"PASS\"],57]\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {shell_test(every_loop_gives_the_answer_of_plain_c)};
    return test_run_on_device(tests, COUNT(tests));
}
