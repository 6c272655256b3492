import { URLExt } from '@jupyterlab/coreutils';
import { ServerConnection } from '@jupyterlab/services';

import { Finding, Repair, Report } from './report';

export interface NotebookQuestion {
  path: string;
  cells: { number: number; source: string; tags: string[] }[];
  ignore: string[];
  fuse: boolean;
}

export class NoAnswer extends Error {}

/** The server extension's routes. Failures become errors whose message can be shown as it is. */
export class Client {
  constructor(private readonly server: ServerConnection.ISettings) {}

  check(question: NotebookQuestion, signal: AbortSignal): Promise<Report> {
    return this.post('check', question, signal);
  }

  fix(question: NotebookQuestion, only: string[]): Promise<Repair> {
    return this.post('fix', { ...question, only });
  }

  silence(question: NotebookQuestion, { rule, index, line, end_line }: Finding): Promise<Repair> {
    return this.post('silence', { ...question, finding: { rule, index, line, end_line } });
  }

  async manual(id: string): Promise<string> {
    return (await this.post<{ manual: string }>('rule', { id })).manual;
  }

  private async post<T>(route: string, body: object, signal?: AbortSignal): Promise<T> {
    const url = URLExt.join(this.server.baseUrl, 'tf-hybrid-nb', route);
    const init = { method: 'POST', body: JSON.stringify(body), signal };
    const response = await ServerConnection.makeRequest(url, init, this.server).catch(() => {
      throw new NoAnswer('The Jupyter server does not answer.');
    });
    if (response.status === 404) {
      throw new Error('The server extension is not running. Restart Jupyter after installing `tf-hybrid-nb`.');
    }
    if (!response.ok) {
      throw await ServerConnection.ResponseError.create(response);
    }
    return (await response.json()) as T;
  }
}
