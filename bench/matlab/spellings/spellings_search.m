function jobs = spellings_search(n)
% Other ways to write workload_search.
  wealth = gpuArray(reshape(0.5 + noise(n * 16, 0), n, 16));
  saved = gpuArray(noise(n, 1));
  future = gpuArray(reshape(noise(n * 16, 2), n, 16));
  model = struct('beta', 0.95, 'least', 1e-9, 'utility', @log);
  [is, zs] = ndgrid(gpuArray(1:n), gpuArray(1:16));
  jobs.loop_over_choices = @() arrayfun(@(i, z) best_choice(wealth(i, z), z, saved, future, model), is, zs);
  jobs.vector_per_state = @() arrayfun(@(w, z) best_value(w - saved, future(:, z)), wealth, gpuArray(1:16));
  jobs.choices_last = @() bellman(wealth, saved, future, 0.95);
end

function best = best_choice(wealth, z, saved, future, model)
  best = -Inf;
  for k = 1:numel(saved)
    spent = wealth - saved(k);
    if spent < model.least
      spent = model.least;
    end
    value = model.utility(spent) + model.beta * future(k, z);
    if value > best
      best = value;
    end
  end
end

function best = best_value(spent, future)
  spent(spent < 1e-9) = 1e-9;
  best = max(log(spent) + 0.95 * future);
end

function v = bellman(wealth, saved, future, beta)
  spent = bsxfun(@minus, wealth, reshape(saved, 1, 1, []));
  value = bsxfun(@plus, log(max(1e-9, spent)), beta * permute(future, [3 2 1]));
  v = max(value, [], 3);
end
