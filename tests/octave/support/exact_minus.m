% K - N for a whole double and an integer. Octave 7 subtracts intmin('int64') in double precision, and so loses bits.
function difference = exact_minus(k, n)
  if isa(n, 'int64') && n == intmin('int64') && abs(k) < 2 ^ 63
    k = int64(k);
  end
  difference = k - n;
end
