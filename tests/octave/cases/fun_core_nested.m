function out = fun_core_nested(dev)
% A function whose nested functions change its variables under data-dependent control.
out = {arrayfun(@tally, dev(1:10))};
end

function y = tally(n)
total = 0;
calls = zeros(1, 2);
step = @(k) add(k);
for k = 1:n
    if mod(k, 3) && add(k) > 6
        step(1);
    end
end
y = total + calls * [100; 1000];

    function running = add(amount)
        total += amount;
        note(1 + (amount > 2));
        running = total;
    end

    function note(which)
        calls(which) += 1;
    end
end
