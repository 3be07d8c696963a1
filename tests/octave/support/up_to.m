% A random integer from 1 to N. randi takes fifty times as long.
function k = up_to(n)
  k = ceil(n * rand());
end
