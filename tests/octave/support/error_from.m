% The error that calling F raises.
function problem = error_from(f)
  try
    f();
  catch problem
    return
  end
  error('%s raised no error', func2str(f));
end
