# %% [markdown]
# # Daily electricity demand: LSTM, walk-forward validation and a recursive forecast

# %%
import math
import time

import numpy as np
import pandas as pd
from sklearn.metrics import mean_squared_error
from sklearn.preprocessing import MinMaxScaler
from tensorflow import keras

keras.utils.set_random_seed(42)

look_back = 14
n_test = 50
n_future = 60

# %% data
days = pd.date_range("2021-01-01", periods=420, freq="D")
t = np.arange(len(days))
df = pd.DataFrame({"demand": 200 + 25 * np.sin(2 * np.pi * t / 7) + 15 * np.sin(2 * np.pi * t / 60)}, index=days)
df["demand"] += np.random.normal(0, 3, len(df))
print(df.describe().T)

train, test = df.iloc[:-n_test], df.iloc[-n_test:]
scaler = MinMaxScaler(feature_range=(0, 1))
train_scaled = scaler.fit_transform(train.values)
test_scaled = scaler.transform(test.values)


def create_dataset(dataset, look_back=1):
    dataX, dataY = [], []
    for i in range(len(dataset) - look_back):
        dataX.append(dataset[i : i + look_back, 0])
        dataY.append(dataset[i + look_back, 0])
    return np.array(dataX), np.array(dataY)


X_train, y_train = create_dataset(train_scaled, look_back)
X_train = X_train.reshape(X_train.shape[0], look_back, 1)

# %% model
model = keras.Sequential([keras.Input((look_back, 1)), keras.layers.LSTM(24), keras.layers.Dense(1)])
model.compile(optimizer=keras.optimizers.Adam(0.01), loss="mean_squared_error")

t0 = time.process_time()
history = model.fit(X_train, y_train, epochs=5, batch_size=32, shuffle=False, verbose=0)
print("final training loss", history.history["loss"][-1])

# %% walk-forward validation: one day ahead, then reveal the true value
seen = np.concatenate([train_scaled[-look_back:], test_scaled])
X_test = create_dataset(seen, look_back)[0][..., None].astype("float32")
predictions = scaler.inverse_transform(model.predict_on_batch(X_test))[:, 0]
for i in range(0, len(test), 10):
    print(">%s predicted=%.1f, expected=%.1f" % (test.index[i].date(), predictions[i], test["demand"].iloc[i]))
rmse = math.sqrt(mean_squared_error(test["demand"], predictions))
print("Test RMSE: %.3f" % rmse)

# %% into the future, feeding predictions back in
current_batch = test_scaled[-look_back:].reshape((1, look_back, 1))
future = []
for _ in range(n_future):
    current_pred = model.predict_on_batch(current_batch.astype("float32"))[0]
    future.append(current_pred)
    current_batch = np.append(current_batch[:, 1:, :], [[current_pred]], axis=1)

forecast = pd.Series(
    scaler.inverse_transform(future).ravel(), index=pd.date_range(days[-1], periods=n_future + 1, freq="D")[1:]
)
cpu = time.process_time() - t0
# forecast.plot()
print(f"TRAIN_CPU_SECONDS={cpu:.3f}")
print(f"RESULT={rmse:.4f} {forecast.mean():.3f} {forecast.std():.4f}")
