// Black and Scholes' prices, with a logistic curve for the normal distribution.
kernel void options(global const float *spots, global const float *strikes, global const float *terms,
                    global float *calls, global float *puts, float rate, float sigma) {
    uint i = get_global_id(0);
    float s = 5 + 25 * spots[i], k = 1 + 99 * strikes[i], t = 0.25f + 9 * terms[i];
    float spread = sigma * sqrt(t), d1 = (log(s / k) + (rate + 0.5f * sigma * sigma) * t) / spread, d2 = d1 - spread;
    float n1 = 1 / (1 + exp(-d1 * (1.5976f + 0.0706f * d1 * d1))), n2 = 1 / (1 + exp(-d2 * (1.5976f + 0.0706f * d2 * d2)));
    float owed = k * exp(-rate * t);
    calls[i] = s * n1 - owed * n2;
    puts[i] = owed * (1 - n2) - s * (1 - n1);
}
