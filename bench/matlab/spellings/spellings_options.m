function jobs = spellings_options(n)
% Other ways to write workload_options.
  spot = gpuArray(50 + 100 * noise(n, 0));
  strike = gpuArray(50 + 100 * noise(n, 1));
  years = gpuArray(0.25 + 2 * noise(n, 2));
  market = struct('rate', 0.03, 'volatility', 0.25);
  book = [spot, strike, years];
  jobs.kind_and_expiry = @() arrayfun(@(s, k, t) value('call', s, k, t, market), spot, strike, years);
  jobs.table_columns = @() from_columns(book, 0.03, 0.25);
  jobs.table_rows = @() arrayfun(@(i) from_row(book(i, :), 0.03, 0.25), gpuArray(1:rows(book))');
end

function p = normal(x)
  p = 0.5 * erfc(-x ./ sqrt(2));
end

function y = value(kind, s, k, t, market)
  switch kind
    case 'call'
      side = 1;
    case 'put'
      side = -1;
    otherwise
      error('Unknown kind of option.');
  end
  if t <= 0
    y = max(side * (s - k), 0);
    return;
  end
  spread = market.volatility * sqrt(t);
  d1 = (log(s / k) + (market.rate + market.volatility ^ 2 / 2) * t) / spread;
  y = side * (s * normal(side * d1) - k * exp(-market.rate * t) * normal(side * (d1 - spread)));
end

function call = from_columns(book, r, v)
  s = book(:, 1);
  k = book(:, 2);
  t = book(:, 3);
  d1 = (log(s ./ k) + (r + 0.5 * v ^ 2) .* t) ./ (v .* t .^ 0.5);
  d2 = d1 - v .* t .^ 0.5;
  call = s .* normal(d1) - k .* exp(-r .* t) .* normal(d2);
end

function call = from_row(contract, r, v)
  t = contract(3);
  spread = v * sqrt(t);
  d = (log(contract(1) / contract(2)) + (r + v * v / 2) * t) / spread - [0, spread];
  call = dot([contract(1), -contract(2) * exp(-r * t)], normal(d));
end
