"""What of Keras is not measured: files, downloads, settings and callbacks. Keras 2 is `tf_keras`."""

from tf_hybrid_nb.knowledge.listed.entries import TENSORS, add, classes, eager_only, effect, graph, passing, pure
from tf_hybrid_nb.knowledge.listed.tensorflow import DATASET

_APPLICATIONS = {
    "convnext": "ConvNeXtBase ConvNeXtSmall ConvNeXtTiny",
    "densenet": "DenseNet121 DenseNet169 DenseNet201",
    "efficientnet": " ".join(f"EfficientNetB{size}" for size in range(8)),
    "efficientnet_v2": "EfficientNetV2B0 EfficientNetV2B1 EfficientNetV2B2 EfficientNetV2M EfficientNetV2S",
    "inception_resnet_v2": "InceptionResNetV2",
    "inception_v3": "InceptionV3",
    "mobilenet": "MobileNet",
    "mobilenet_v2": "MobileNetV2",
    "nasnet": "NASNetLarge NASNetMobile",
    "resnet": "ResNet50 ResNet101 ResNet152",
    "resnet50": "ResNet50",
    "resnet_v2": "ResNet50V2 ResNet101V2 ResNet152V2",
    "vgg16": "VGG16",
    "vgg19": "VGG19",
    "xception": "Xception",
}

for _keras in ("keras", "tf_keras"):
    _MODEL, _LAYER = f"{_keras}.Model", f"{_keras}.layers.Layer"
    for _module, _models in _APPLICATIONS.items():
        graph(f"{_keras}.applications", _models, "keras.Model")
        graph(f"{_keras}.applications.{_module}", _models, "keras.Model")
        graph(f"{_keras}.applications.{_module}", "preprocess_input")
        pure(f"{_keras}.applications.{_module}", "decode_predictions")
    graph(_keras, "applications.MobileNetV3Large applications.MobileNetV3Small", "keras.Model")
    graph(_keras, "models.clone_model models.load_model models.model_from_json saving.load_model", "keras.Model")
    effect("output", _keras, "models.save_model saving.save_model utils.plot_model utils.save_img", "none")
    eager_only(_MODEL, "export load_weights save save_weights", "none")
    graph(f"{_keras}.optimizers.Optimizer", "build", "none", traits=("variables",))
    pure(f"{_keras}.optimizers.Optimizer", "_get_variable_index", "int", takes=TENSORS)
    add(_MODEL, "predict predict_on_batch", advice="Call the model directly, with `training=False`.")
    add(_MODEL, "fit train_on_batch test_on_batch", advice="Write the step with a `tf.GradientTape`.")
    add(_LAYER, "add_loss", traits=("bookkeeping",))
    add(_MODEL, "build test_on_batch train_on_batch", traits=("bookkeeping",))
    add(_LAYER, "get_weights", advice="Use its `weights`, and `assign` to copy them.")
    add(_LAYER, "set_weights", advice="Use `assign` on its `weights`.")
    add(f"{_keras}.optimizers.Optimizer", "get_config", advice="Read its `learning_rate` directly.")

    for _data in ("boston_housing", "cifar10", "cifar100", "fashion_mnist", "imdb", "mnist", "reuters"):
        pure(f"{_keras}.datasets.{_data}", "load_data")
    effect("input", f"{_keras}.utils", "get_file", "str")
    for _module in ("utils", "preprocessing"):
        graph(f"{_keras}.{_module}", "image_dataset_from_directory text_dataset_from_directory", DATASET, xla=False)
        graph(f"{_keras}.{_module}", "timeseries_dataset_from_array", DATASET, xla=False)
    graph(f"{_keras}.utils", "audio_dataset_from_directory", DATASET, xla=False)
    for _module in ("utils", "preprocessing.image"):
        effect("input", f"{_keras}.{_module}", "load_img", "PIL.Image.Image")
        pure(f"{_keras}.{_module}", "array_to_img", "PIL.Image.Image")
        pure(f"{_keras}.{_module}", "img_to_array", "array", dtype="float32")
    classes(f"{_keras}.preprocessing.text", "Tokenizer")
    effect("change", f"{_keras}.preprocessing.text.Tokenizer", "fit_on_texts", "none")
    pure(f"{_keras}.preprocessing.text.Tokenizer", "sequences_to_texts texts_to_matrix texts_to_sequences")

    classes(f"{_keras}.utils", "Progbar Sequence")
    effect("output", f"{_keras}.utils.Progbar", "add update", "none")
    classes(
        f"{_keras}.callbacks",
        """CSVLogger Callback EarlyStopping History LambdaCallback LearningRateScheduler ModelCheckpoint
        ReduceLROnPlateau TensorBoard TerminateOnNaN""",
    )
    effect("seed", f"{_keras}.utils", "set_random_seed", "none", traits=("random",))
    effect("output", _keras, "backend.clear_session", "none")
    effect("output", f"{_keras}.backend", "set_epsilon set_floatx set_image_data_format", "none", traits=("setting",))
    add(f"{_keras}.backend", "epsilon floatx image_data_format", traits=("setting",))
    effect("output", f"{_keras}.mixed_precision", "set_global_policy", "none")
    passing(_keras, "saving.register_keras_serializable utils.register_keras_serializable")
    graph(_keras, "activations.get", f"{_keras}.activations.Activation")
    classes(f"{_keras}.activations", "Activation", role="tensorflow", kind="graph")  # stands for any of them
    graph(f"{_keras}.activations.Activation", "__call__")
    for _module in ("constraints.Constraint", "initializers.Initializer", "regularizers.Regularizer"):
        graph(_keras, f"{_module.partition('.')[0]}.get", f"{_keras}.{_module}")

    # These leave their logits on their result, where the losses below look for them.
    add(_keras, "activations.sigmoid activations.softmax layers.Softmax", traits=("keeps-logits",))
    add(_keras, "losses.BinaryFocalCrossentropy", traits=("finds-sigmoid",))
    for _module in ("losses", "metrics"):
        add(
            f"{_keras}.{_module}",
            "BinaryCrossentropy binary_crossentropy binary_focal_crossentropy",
            traits=("finds-sigmoid",),
        )
        add(
            f"{_keras}.{_module}",
            "CategoricalCrossentropy SparseCategoricalCrossentropy categorical_crossentropy "
            "sparse_categorical_crossentropy",
            traits=("finds-softmax",),
        )

add("tf_keras.layers.Layer", "add_loss", takes={"losses": "tensor"})
add("tf_keras.optimizers", "Nadam", traits=("counts-in-python",))
add("keras.optimizers", "ScheduleFreeAdamW", traits=("copies-weights",))
add("keras.optimizers", "Adafactor", traits=("copies-names",))

for _module in ("keras.ops", "keras.backend", "tf_keras.backend"):
    add(_module, "binary_crossentropy", traits=("finds-sigmoid",))
    add(_module, "categorical_crossentropy sparse_categorical_crossentropy", traits=("finds-softmax",))
    add(_module, "sigmoid softmax", traits=("keeps-logits",))
classes("keras.layers", "InputLayer", "keras.layers.Layer", role="layer", kind="graph", shape="same")
# Code that calls these runs where `tf.keras` is Keras 2.
graph("keras.optimizers.LossScaleOptimizer", "get_scaled_loss")
graph("keras.optimizers.LossScaleOptimizer", "get_unscaled_gradients", "list[tensor]")
graph("keras.layers.Layer", "add_update", "none")
graph("keras.metrics.Metric", "reset_states", "none")
graph("keras.optimizers.Optimizer", "minimize", "none")
add("keras.layers.Layer", "stateless_call", takes={"non_trainable_variables": "tensor"})
effect("output", "keras.config", "set_epsilon set_floatx set_image_data_format", "none", traits=("setting",))
pure("keras.config", "epsilon", "float", traits=("setting",))
pure("keras.config", "floatx image_data_format", "str", traits=("setting",))
classes("keras.utils", "PyDataset")
add("keras.layers.ActivityRegularization", "__call__", traits=("bookkeeping",))
add("keras.Variable", "numpy", traits=("to-numpy",))
add("keras.ops", "convert_to_numpy", traits=("to-numpy",))
for _module in ("keras.backend", "tf_keras.backend"):
    add(_module, "batch_get_value eval get_value", traits=("to-numpy",))
    add(_module, "set_value", advice="Use `assign`.")
