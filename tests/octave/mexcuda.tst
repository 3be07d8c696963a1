% mexcuda, for code that needs no CUDA toolkit.

%!shared folder, cleanup, source
%! [folder, cleanup] = mex_folder();
%! source = [folder, '/answer.c'];
%! write_text(source, '#include "mex.h"', ...
%!   'void mexFunction(int n, mxArray* out[], int m, const mxArray* in[]) { out[0] = mxCreateDoubleScalar(X); }');

%!test  % building again replaces the loaded function, and prints nothing
%! for x = 1:2
%!   assert(evalc('mexcuda(source, sprintf("-DX=%d", x), "-largeArrayDims", "-outdir", folder)'), '');
%!   assert(answer(), x);
%! end

%!test  % -v gives commands that can be run again, and follows the flags
%! text = evalc('mexcuda("-v", "-c", source, "-DX=1 + 1", "-outdir", folder)');
%! assert(~isempty(strfind(text, 'a*b + c is rounded twice')), text);
%! command = regexp(text, '(?m)^TMPDIR=\S+ (.*) -o \S+$', 'tokens', 'once', 'dotexceptnewline'){1};
%! assert(system([command, ' -fsyntax-only']), 0);
%! mexcuda([folder, '/answer.o'], '-output', [folder, '/two.mex']);
%! assert(two(), 2);
%! text = evalc('mexcuda("-v", "-c", source, "-DX=1", "-outdir", folder, "CFLAGS=$CFLAGS -ffast-math")');
%! assert(~isempty(strfind(text, 'may be reordered')), text);

%!test  % names are only text
%! odd = [folder, '/', awkward_name()];
%! mkdir(odd);
%! write_text([odd, '/part.h'], 'const char* part(void);');
%! write_text([folder, '/part.c'], 'const char* part(void) { return "library"; }');
%! assert(system(sprintf('cc -shared -fPIC "%s/part.c" -o "%s/libpart.so"', folder, folder)), 0);
%! rename([folder, '/libpart.so'], [odd, '/libpart.so']);
%! file = [odd, '/', awkward_name(), '.c'];
%! write_text(file, '#include "mex.h"', '#include <part.h>', ...
%!   'void mexFunction(int n, mxArray* out[], int m, const mxArray* in[]) {', ...
%!   '  out[0] = mxCreateString(part()); out[1] = mxCreateString(TEXT); }');
%! mexcuda(file, ['-I', odd], ['-L', odd], '-lpart', '-DTEXT="it''s $HOME, `a`"', '-outdir', [odd, '/new'], ...
%!         '-output', 'named');
%! rename([odd, '/new/named.mex'], [folder, '/named.mex']);
%! rehash();
%! [from_library, from_macro] = named();
%! assert({from_library, from_macro}, {'library', 'it''s $HOME, `a`'});

%!test  % a compiler's error comes back whole, and leaves nothing behind
%! problem = error_from(@() mexcuda(source, '-outdir', folder, '-output', 'broken'));
%! assert(problem.identifier, 'weft:mex');
%! assert(~isempty(regexp(problem.message, 'answer.c:2:.*undeclared', 'once')), problem.message);
%! assert(~isfile([folder, '/broken.mex']));

%!test
%! previous = getenv('CUDA_HOME');
%! restore = onCleanup(@() setenv('CUDA_HOME', previous));
%! setenv('CUDA_HOME', folder);
%! assert(~isempty(strfind(error_from(@() mexcuda(source, '-lcublas')).message, 'needs nvcc')));

%!error <at least one source> mexcuda('-v')
%!error <no file absent.cu> mexcuda('absent.cu')
%!error <x.f90 is not a .cu> mexcuda('x.f90')
%!error <no option -arch> mexcuda('-arch', source)
%!error <-output needs a name> mexcuda(source, '-output')
%!error <-I needs its value> mexcuda('-I', folder, source)
%!error <as text> mexcuda(source, 3)
%!error <not closed> mexcuda(source, 'NVCC_FLAGS=-a "b')
%!error <only .cu files> mexcuda('-ptx', source)
%!error <cannot make the folder> mexcuda('-c', source, '-DX=1', '-outdir', [source, '/under'])
