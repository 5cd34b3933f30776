// The layers, loss and optimisers of a neural network, in FP32 on the vector unit. The rules of
// d1/arrays.h apply. A _gradient kernel turns dy, the loss's gradient at a layer's output, into dx,
// that at its input. The result y, dx or dlogits may take the place of an operand of its shape.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// A NaN stays a NaN. The gradient may be given the layer's output for x.
void d1_relu(float* y, const float* x, size_t n);
void d1_relu_gradient(float* dx, const float* dy, const float* x, size_t n);

// x times the normal distribution function of x; not the approximation by tanh.
void d1_gelu(float* y, const float* x, size_t n);
void d1_gelu_gradient(float* dx, const float* dy, const float* x, size_t n);

// y is what d1_tanh gave.
void d1_tanh_gradient(float* dx, const float* dy, const float* y, size_t n);

// Of each row. -Inf masks an element out.
void d1_softmax(float* y, const float* x, size_t rows, size_t columns);
void d1_softmax_gradient(float* dx, const float* dy, const float* y, size_t rows, size_t columns);

// y = (x - mean) / sqrt(variance + epsilon) * gamma + beta, with the mean and the biased variance
// of each row. gamma, beta and their gradients have `columns` elements; those gradients are sums
// over the rows.
void d1_layer_norm(float* y, const float* x, const float* gamma, const float* beta, size_t rows,
                   size_t columns, float epsilon);
void d1_layer_norm_gradient(float* dx, float* dgamma, float* dbeta, const float* dy, const float* x,
                            const float* gamma, size_t rows, size_t columns, float epsilon);

// Returns the sum over the rows of -log softmax(row)[label], times `scale`: 1 / rows gives the
// mean. Unless dlogits is NULL it gets the gradient of that result. A label that is not below
// `columns` marks a row to ignore, which has no loss and a gradient of 0.
float d1_cross_entropy(float* dlogits, const float* logits, const uint32_t* labels, size_t rows,
                       size_t columns, float scale);

typedef struct {
  float rate, momentum, weight_decay;
} d1_sgd_t;

// velocity = momentum * velocity + gradient + weight_decay * weights; weights -= rate * velocity.
// `velocity` starts at zero, and may be NULL for no momentum.
void d1_sgd(float* weights, float* velocity, const float* gradient, size_t n, const d1_sgd_t* sgd);

typedef struct {
  float rate, beta1, beta2, epsilon;
  float weight_decay;  // Decoupled, as in AdamW.
} d1_adam_t;

// The moments `mean` and `square` start at zero, and `step` counts from 1.
void d1_adam(float* weights, float* mean, float* square, const float* gradient, size_t n,
             const d1_adam_t* adam, uint32_t step);

#ifdef __cplusplus
}
#endif
