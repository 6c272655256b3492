import typescript from 'typescript-eslint';

// A module imports only from the layers below its own, so there is no cycle. A new module needs a place here.
const LAYERS = [
  ['index'],
  ['commands', 'output', 'rewrites', 'status', 'underlines'],
  ['widget'],
  ['overview'],
  ['measurement', 'rows'],
  ['run'],
  ['parts'],
  ['workspace'],
  ['speed'],
  ['fixes', 'runs'],
  ['reruns'],
  ['analysis', 'dialogs'],
  ['preview'],
  ['edits', 'history', 'result'],
  ['cells', 'changes', 'outcomes', 'prose'],
  ['client', 'kernel', 'text', 'trails'],
  ['icon', 'preferences', 'report', 'snapshot'],
];

const layering = LAYERS.map((layer, at) => {
  const below = LAYERS.slice(at + 1).flat();
  const upwards = { regex: `^\\.(?!.*/(${below.join('|')})$)`, message: 'Import only from a lower layer in LAYERS.' };
  return {
    files: layer.map(name => `src/**/${name}.{ts,tsx}`),
    rules: { 'no-restricted-imports': ['error', { patterns: [upwards] }] },
  };
});

export default [
  ...typescript.configs.recommendedTypeChecked,
  {
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: { curly: 'error', eqeqeq: 'error' },
  },
  ...layering,
];
