% Whether the slow cases are wanted too.
function full = full_run()
  full = strcmp(getenv('WEFT_TEST_FULL'), '1');
end
