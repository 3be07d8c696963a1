% One item of a cell array, at random.
function item = pick(items)
  item = items{up_to(numel(items))};
end
