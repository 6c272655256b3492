import typescript from 'typescript-eslint';

export default [
  ...typescript.configs.recommendedTypeChecked,
  {
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: { curly: 'error', eqeqeq: 'error' },
  },
];
