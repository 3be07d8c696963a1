function jobs = spellings_saturate(n)
% Other ways to write workload_saturate.
  a = gpuArray(single(noise(n, 0)));
  limits = [0.25, 0.75];
  jobs.elseif_chain = @() arrayfun(@(x) snap(x, limits), a);
  jobs.mask_arithmetic = @() a .* (a >= 0.25 & a <= 0.75) + (a > 0.75);
  jobs.one_assignment = @() round_tails(a, limits(1), limits(2));
end

function y = snap(x, limits)
  if x > limits(2)
    y = single(1);
  elseif x < limits(1)
    y = single(0);
  else
    y = x;
  end
end

function a = round_tails(a, low, high)
  tails = a < low | a > high;
  a(tails) = round(a(tails));
end
