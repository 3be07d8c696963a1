% Whether no shell or compiler driver gives any of the characters a meaning. ALSO lists more that are allowed.
function plain = is_plain(text, also = '')
  plain = all(ismember(double(text), double(['A':'Z', 'a':'z', '0':'9', '_./+-', also])));
end
