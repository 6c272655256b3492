"""scipy and scikit-learn, which work on concrete values."""

from tf_hybrid_nb.knowledge.listed.entries import add, attributes, classes, draws, effect, pure

_SEEDABLE = ("seedable",)


def _arrays(owner: str, names: str) -> None:
    """They work in float64, unless they are given float32."""
    pure(owner, names, "array", dtype="real")


pure(
    "scipy.special",
    """beta betainc betaln binom boxcox comb digamma entr erf erfc erfcinv erfcx erfinv eval_chebyt eval_hermite
    eval_legendre exp1 expi expit expm1 factorial gamma gammainc gammaincc gammaln huber i0 i0e i1 i1e inv_boxcox iv ive
    j0 j1 jv k0 k1 kl_div kv lambertw log1p log_expit log_ndtr log_softmax loggamma logit ndtr ndtri perm polygamma psi
    rel_entr sinc softmax softplus xlog1py xlogy y0 y1 zeta""",
    "array",
    dtype="real",
    shape="same",
)
_arrays("scipy.special", "logsumexp")
pure(
    "scipy.special",
    "roots_chebyt roots_hermite roots_jacobi roots_laguerre roots_legendre",
    "tuple[array, array]",
    dtype="float64",
)
_arrays(
    "scipy.linalg",
    """block_diag cho_solve cholesky circulant det dft eigvals eigvalsh expm hadamard hankel hilbert inv logm lu_solve
    norm null_space orth pinv pinvh solve solve_banded solve_continuous_are solve_discrete_are solve_discrete_lyapunov
    solve_sylvester solve_triangular sqrtm svdvals toeplitz""",
)
pure("scipy.linalg", "cho_factor eig eigh lstsq lu lu_factor orthogonal_procrustes polar qr schur svd", "list[array]")
_arrays(
    "scipy.signal",
    """chirp convolve convolve2d correlate correlate2d decimate detrend fftconvolve filtfilt firwin get_window lfilter
    medfilt resample resample_poly savgol_filter sawtooth sosfilt sosfiltfilt square wiener windows.gaussian
    windows.hamming windows.hann""",
)
pure("scipy.signal", "butter find_peaks freqz hilbert istft periodogram spectrogram stft welch", "array")
pure("scipy.fft", "dct dst fft fft2 fftfreq fftn fftshift idct ifft ifft2 ifftn ifftshift irfft rfft rfftfreq", "array")
pure("scipy.fftpack", "dct fft fft2 fftshift idct ifft ifft2", "array")
_arrays(
    "scipy.ndimage",
    """affine_transform convolve convolve1d correlate distance_transform_edt gaussian_filter gaussian_filter1d laplace
    map_coordinates maximum_filter median_filter minimum_filter rotate shift sobel uniform_filter uniform_filter1d
    zoom""",
)
pure("scipy.ndimage", "binary_closing binary_dilation binary_erosion binary_fill_holes binary_opening label", "array")
_arrays(
    "scipy.spatial.distance",
    """braycurtis cdist chebyshev cityblock correlation cosine euclidean hamming jaccard jensenshannon mahalanobis
    minkowski pdist sqeuclidean squareform""",
)
_arrays("scipy.spatial", "distance_matrix")
classes("scipy.spatial", "KDTree cKDTree")
for _tree in ("scipy.spatial.KDTree", "scipy.spatial.cKDTree"):
    pure(_tree, "query", "tuple[array, array]")
    pure(_tree, "query_ball_point query_pairs")
_INTERPOLATORS = """Akima1DInterpolator BSpline CubicSpline InterpolatedUnivariateSpline LinearNDInterpolator
    PchipInterpolator RBFInterpolator RectBivariateSpline RegularGridInterpolator UnivariateSpline interp1d"""
classes("scipy.interpolate", _INTERPOLATORS)
for _interpolator in _INTERPOLATORS.split():
    _arrays(f"scipy.interpolate.{_interpolator}", "__call__")
_arrays("scipy.interpolate", "griddata interpn splev")
_arrays("scipy.integrate", "cumulative_trapezoid odeint simpson trapezoid")
pure("scipy.integrate", "dblquad quad", "tuple[float, float]")
pure("scipy.integrate", "quad_vec", "tuple[array, float]")
pure("scipy.optimize", "bisect brenth brentq ridder", "float")
_arrays("scipy.optimize", "approx_fprime fmin fmin_bfgs fmin_cg fsolve newton")
pure("scipy.optimize", "curve_fit linear_sum_assignment nnls", "tuple[array, array]")
pure("scipy.optimize", "fmin_l_bfgs_b root_scalar")
classes("scipy.optimize", "OptimizeResult")
pure("scipy.optimize", "least_squares linprog minimize minimize_scalar root", "scipy.optimize.OptimizeResult")
pure("scipy.integrate", "solve_bvp solve_ivp", "scipy.optimize.OptimizeResult")
draws("scipy.optimize", "basinhopping differential_evolution", "scipy.optimize.OptimizeResult", traits=_SEEDABLE)
attributes("scipy.optimize.OptimizeResult", "fun jac t x y", "array", dtype="float64")
# These call back with a Python number. Other solvers pass numpy's, which become tensors and so share a trace.
add("scipy.optimize", "bisect brenth brentq ridder root_scalar", traits=("passes-numbers",))
add("scipy.integrate", "dblquad odeint quad quad_vec", traits=("passes-numbers",))
add("scipy.optimize", "basinhopping fmin fmin_bfgs fmin_cg fmin_l_bfgs_b fsolve minimize", traits=("solves",))
add("scipy.optimize", "differential_evolution least_squares root", traits=("solves",))
add("scipy.integrate", "solve_ivp", traits=("solves",))

_SPARSE = "scipy.sparse.csr_matrix"
classes("scipy.sparse", "csr_matrix")
pure(
    "scipy.sparse",
    """block_diag coo_array coo_matrix csc_array csc_matrix csr_array diags eye hstack identity kron lil_matrix vstack
    csgraph.laplacian""",
    _SPARSE,
)
draws("scipy.sparse", "rand random", _SPARSE, traits=_SEEDABLE)
pure(_SPARSE, "astype copy multiply power tocoo tocsc tocsr tolil transpose", _SPARSE)
pure(_SPARSE, "diagonal dot max mean min nonzero sum toarray todense", "array")
attributes(_SPARSE, "col data indices indptr row", "array")
attributes(_SPARSE, "T", _SPARSE)
attributes(_SPARSE, "shape", "shape")
pure("scipy.sparse.linalg", "cg eigs eigsh gmres norm spsolve svds", "array")
effect("input", "scipy.io", "loadmat wavfile.read")
effect("output", "scipy.io", "savemat wavfile.write", "none")

_arrays(
    "scipy.stats",
    "entropy gmean hmean iqr kurtosis moment rankdata sem skew trim_mean wasserstein_distance zscore",
)
pure(
    "scipy.stats",
    """chisquare f_oneway kendalltau ks_2samp kstest linregress mannwhitneyu mode pearsonr shapiro spearmanr ttest_1samp
    ttest_ind ttest_rel wilcoxon""",
    "array",
)
_DISTRIBUTION = "scipy.stats.rv_continuous"
classes("scipy.stats", "rv_continuous gaussian_kde")
pure(  # each is an object, and a call of it gives one with the same methods
    "scipy.stats",
    """bernoulli beta betabinom binom cauchy chi chi2 dirichlet expon f gamma genextreme geom gumbel_l gumbel_r
    halfcauchy halfnorm invgamma laplace logistic lognorm loguniform multinomial multivariate_normal nbinom norm
    ortho_group pareto poisson randint rayleigh skewnorm t triang truncexpon truncnorm uniform vonmises weibull_min
    wishart zipf""",
    _DISTRIBUTION,
)
_arrays(_DISTRIBUTION, "cdf entropy fit interval isf logcdf logpdf logpmf logsf mean median pdf pmf ppf sf std var")
draws(_DISTRIBUTION, "rvs", "array", traits=_SEEDABLE)
_arrays("scipy.stats.gaussian_kde", "__call__ evaluate logpdf pdf")
draws("scipy.stats.gaussian_kde", "resample", "array", traits=_SEEDABLE)
classes("scipy.stats.qmc", "QMCEngine", role="random")
classes("scipy.stats.qmc", "Halton LatinHypercube Sobol", "scipy.stats.qmc.QMCEngine", role="random")
draws("scipy.stats.qmc.QMCEngine", "integers random random_base2", "array")
_arrays("scipy.stats.qmc", "scale")

_arrays(
    "sklearn.metrics",
    """accuracy_score adjusted_mutual_info_score adjusted_rand_score auc average_precision_score balanced_accuracy_score
    brier_score_loss cohen_kappa_score davies_bouldin_score euclidean_distances explained_variance_score f1_score
    fbeta_score hamming_loss hinge_loss jaccard_score log_loss matthews_corrcoef max_error mean_absolute_error
    mean_absolute_percentage_error mean_squared_error mean_squared_log_error median_absolute_error mutual_info_score
    ndcg_score normalized_mutual_info_score pairwise_distances precision_score r2_score recall_score roc_auc_score
    root_mean_squared_error silhouette_score top_k_accuracy_score zero_one_loss""",
)
pure(
    "sklearn.metrics", "confusion_matrix multilabel_confusion_matrix pairwise_distances_argmin", "array", dtype="int64"
)
pure("sklearn.metrics", "precision_recall_curve precision_recall_fscore_support roc_curve", "list[array]")
pure("sklearn.metrics", "classification_report", "str")
_arrays(
    "sklearn.metrics.pairwise",
    """cosine_distances cosine_similarity euclidean_distances linear_kernel manhattan_distances pairwise_distances
    polynomial_kernel rbf_kernel""",
)
_arrays("sklearn.preprocessing", "binarize label_binarize minmax_scale normalize robust_scale scale")
_arrays("sklearn.utils.class_weight", "compute_class_weight compute_sample_weight")
draws("sklearn.utils", "resample shuffle", "array", traits=_SEEDABLE)
draws("sklearn.model_selection", "train_test_split", "list[array]", traits=_SEEDABLE)
draws(
    "sklearn.datasets",
    """make_blobs make_circles make_classification make_friedman1 make_moons make_regression make_s_curve
    make_swiss_roll""",
    "list[array]",
    traits=_SEEDABLE,
)
classes("sklearn.utils", "Bunch")
pure("sklearn.datasets", "load_breast_cancer load_diabetes load_digits load_iris load_wine", "sklearn.utils.Bunch")
effect(
    "input", "sklearn.datasets", "fetch_california_housing fetch_covtype fetch_olivetti_faces", "sklearn.utils.Bunch"
)
attributes("sklearn.utils.Bunch", "data images", "array", dtype="float64")
attributes("sklearn.utils.Bunch", "target", "array", dtype="int64")

_ESTIMATOR = "sklearn.base.BaseEstimator"
classes("sklearn.base", "BaseEstimator")
for _module, _names in {
    "cluster": "DBSCAN KMeans MiniBatchKMeans",
    "decomposition": "FastICA KernelPCA NMF PCA TruncatedSVD",
    "ensemble": "GradientBoostingClassifier GradientBoostingRegressor RandomForestClassifier RandomForestRegressor",
    "feature_extraction.text": "CountVectorizer TfidfVectorizer",
    "gaussian_process": "GaussianProcessRegressor",
    "impute": "SimpleImputer",
    "isotonic": "IsotonicRegression",
    "linear_model": "Lasso LinearRegression LogisticRegression Ridge SGDClassifier SGDRegressor",
    "manifold": "TSNE",
    "mixture": "GaussianMixture",
    "neighbors": "KNeighborsClassifier KNeighborsRegressor KernelDensity NearestNeighbors",
    "pipeline": "Pipeline",
    "preprocessing": """KBinsDiscretizer LabelBinarizer LabelEncoder MaxAbsScaler MinMaxScaler Normalizer OneHotEncoder
        OrdinalEncoder PolynomialFeatures PowerTransformer QuantileTransformer RobustScaler StandardScaler""",
    "svm": "LinearSVC SVC SVR",
    "tree": "DecisionTreeClassifier DecisionTreeRegressor",
}.items():
    classes(f"sklearn.{_module}", _names, _ESTIMATOR)
pure("sklearn.pipeline", "make_pipeline", _ESTIMATOR)
effect("change", _ESTIMATOR, "fit partial_fit set_params", "self")
effect("change", _ESTIMATOR, "fit_transform", "array", dtype="real")
effect("change", _ESTIMATOR, "fit_predict", "array")
_arrays(_ESTIMATOR, "inverse_transform transform")
pure(_ESTIMATOR, "decision_function kneighbors predict predict_log_proba predict_proba score score_samples", "array")
draws(_ESTIMATOR, "sample", "array", traits=_SEEDABLE)
attributes(
    _ESTIMATOR,
    """classes_ cluster_centers_ coef_ components_ data_max_ data_min_ explained_variance_ explained_variance_ratio_
    intercept_ labels_ mean_ means_ min_ scale_ var_""",
    "array",
)
